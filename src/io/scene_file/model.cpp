#include "io/scene_file/model.hpp"

#include <map>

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
      if (outer.material) {
        object.material = outer.material;
        if (auto* grid = std::get_if<Id<VoxelGrid>>(&object.shape)) *grid = repainted(*grid, outer.material);
      }
      scene_.add(object);
    }
    // Intensity grows with area, as an emitter's does, so that a model is lit alike at any size.
    const auto area = static_cast<float>(std::pow(std::abs(outer.transform.determinant()), 2.0 / 3));
    for (const PointLight& light : outer.model->lights) {
      scene_.add(PointLight{outer.transform.point(light.position), light.intensity * area});
    }
    for (const Placement& inner : outer.model->placements) {
      add({inner.model, outer.transform * inner.transform, outer.material ? outer.material : inner.material});
    }
  }

 private:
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
