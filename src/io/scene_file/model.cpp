#include "io/scene_file/model.hpp"

#include <map>
#include <set>

#include "base/fail.hpp"
#include "scene/limits.hpp"

namespace voxlume::io::scene_file {
namespace {

class Expander {
 public:
  explicit Expander(Scene& scene) : scene_(scene) {}

  void add(const Placement& outer) {
    for (Object object : outer.model->objects) {
      object.transform = outer.transform * object.transform;
      object.visible = object.visible && outer.visible;
      if (outer.material) {
        object.material = outer.material;
        if (auto* grid = std::get_if<Id<VoxelGrid>>(&object.shape)) *grid = repainted(*grid, outer.material);
      }
      scene_.add(object);
    }
    if (outer.visible) add_lights(*outer.model, outer.transform);
    for (const Placement& inner : outer.model->placements) {
      add({inner.model, outer.transform * inner.transform, outer.material ? outer.material : inner.material,
           outer.visible && inner.visible});
    }
  }

 private:
  void add_lights(const Model& model, const Transform& transform) {
    // Intensity grows with area, as an emitter's does, so that a model is lit alike at any size.
    const auto area = static_cast<float>(std::pow(std::abs(transform.determinant()), 2.0 / 3));
    for (PointLight light : model.lights) {
      light.position = transform.point(light.position);
      light.intensity = light.intensity * area;
      if (light.direction) light.direction = normalize(transform.vector(*light.direction));
      scene_.add(light);
    }
    // These reach everything, so a hundred copies of a chair must not bring a hundred suns.
    if (model.directional_lights.empty() || !files_with_suns_.insert(model.file).second) return;
    for (const DirectionalLight& light : model.directional_lights)
      scene_.add(
          DirectionalLight{normalize(transform.vector(light.direction)), light.irradiance, light.visible});
  }

  /// A grid names its own materials, so an override needs a copy. The copy shares the voxels.
  Id<VoxelGrid> repainted(Id<VoxelGrid> original, Id<Material> material) {
    Id<VoxelGrid>& copy = repainted_[{original.index, material.index}];
    if (!copy) {
      VoxelGrid grid = scene_.get(original);
      for (BlockType& type : grid.block_types) type.material = material;
      copy = scene_.add(std::move(grid));
    }
    return copy;
  }

  Scene& scene_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Id<VoxelGrid>> repainted_;
  std::set<std::filesystem::path> files_with_suns_;
};

}  // namespace

void Model::place(const Placement& placement) {
  placed_items += placement.model->items();
  if (items() > limits::objects) {
    fail("the scene would place more than {} objects, lights and files", limits::objects);
  }
  placements.push_back(placement);
}

void expand(const Model& model, Scene& scene) { Expander(scene).add({&model}); }

}  // namespace voxlume::io::scene_file
