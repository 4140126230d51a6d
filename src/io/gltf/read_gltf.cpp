#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "io/formats.hpp"
#include "io/gltf/cameras_and_lights.hpp"
#include "io/gltf/objects.hpp"

namespace voxlume::io {
namespace {

/// Extensions that a file may require: those that are read, and families that change only the look, whose
/// members are reported where they are used.
constexpr auto accepted_prefixes = std::to_array<std::string_view>(
    {"EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "KHR_draco_mesh_compression",
     "KHR_lights_punctual", "KHR_mesh_quantization", "KHR_node_visibility", "KHR_animation_pointer",
     "KHR_materials_", "EXT_materials_", "KHR_texture_", "EXT_texture_"});

void check_required_extensions(const gltf::Document& document) {
  for (const gltf::Value& required : document["extensionsRequired"].items()) {
    const std::string_view name = required.text();
    if (std::ranges::none_of(accepted_prefixes, [&](auto prefix) { return name.starts_with(prefix); })) {
      fail("it requires the extension {}, which is not supported", name);
    }
  }
}

}  // namespace

Scene read_gltf(const std::filesystem::path& path) {
  gltf::Document document(path);
  check_required_extensions(document);
  const gltf::Nodes nodes(document);
  const std::vector<gltf::PlacedNode> placed = nodes.place();
  Scene scene;
  gltf::add_objects(document, nodes, placed, scene);
  gltf::add_cameras_and_lights(document, placed, scene);
  scene.sources = document.sources();
  return scene;
}

}  // namespace voxlume::io
