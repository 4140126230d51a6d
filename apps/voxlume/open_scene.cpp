#include "open_scene.hpp"

#include <algorithm>

#include "errors.hpp"
#include "outputs.hpp"

namespace voxlume::app {

bool is_built_in(const std::string& name) { return name.find_first_of("./") == std::string::npos; }

bool is_scene_file(const std::string& name) { return extension_of(name) == ".json"; }

samples::AnimatedScene open_scene(const std::string& name, const LoadOptions& options,
                                  const samples::Options& built_in) {
  auto opened = is_built_in(name) ? samples::make_animated(name, built_in)
                                  : samples::AnimatedScene{load_scene(name, options)};
  if (!options.variant.empty() && opened.scene.variants.empty()) fail("{}: it has no variants", name);
  return opened;
}

bool has_geometry(const Scene& scene) {
  return std::ranges::any_of(scene.all<Object>(), [&](const Object& object) {
    if (const auto* mesh = std::get_if<Id<Mesh>>(&object.shape)) return !scene.get(*mesh).triangles.empty();
    if (const auto* grid = std::get_if<Id<VoxelGrid>>(&object.shape))
      return !scene.get(*grid).chunks().empty();
    return true;
  });
}

}  // namespace voxlume::app
