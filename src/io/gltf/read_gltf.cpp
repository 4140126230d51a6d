#include "io/formats.hpp"
#include "io/gltf/cameras_and_lights.hpp"
#include "io/gltf/extensions.hpp"
#include "io/gltf/objects.hpp"

namespace voxlume::io {

Scene read_gltf(const std::filesystem::path& path, const LoadOptions& options) {
  gltf::Document document(path);
  Scene scene;
  gltf::check_extensions(document, scene.warnings);
  const gltf::Nodes nodes(document);
  const std::vector<gltf::PlacedNode> placed = nodes.place();
  const gltf::Materials materials(document, placed, options.variant, scene);
  gltf::add_objects(document, nodes, placed, materials, scene);
  gltf::add_cameras_and_lights(document, placed, scene);
  scene.sources = document.sources();
  return scene;
}

}  // namespace voxlume::io
