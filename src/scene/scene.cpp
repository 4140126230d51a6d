#include <voxlume/scene.hpp>

#include <algorithm>
#include <atomic>

#include "scene/extents.hpp"

namespace voxlume {
namespace {

/// Moves `from` to the end of `to`.
template <class T>
void append(std::vector<T>& to, std::vector<T>& from) {
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

}  // namespace

std::uint64_t Scene::next_revision() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

std::vector<Object> Scene::import(Scene other) {
  const auto renumber = [this]<class T>(Id<T>& id) {
    if (id) id.index += all<T>().size();
  };
  for (Material& material : other.list<Material>()) {
    Material::each_texture(material, [&](Texture& texture) { renumber(texture.bitmap); });
    for (Layer& layer : material.layers) renumber(layer.material);
  }
  for (VoxelGrid& grid : other.list<VoxelGrid>()) {
    for (BlockType& type : grid.block_types) renumber(type.material);
  }
  for (Object& object : other.list<Object>()) {
    renumber(object.material);
    if (auto* mesh = std::get_if<Id<Mesh>>(&object.shape)) renumber(*mesh);
    if (auto* grid = std::get_if<Id<VoxelGrid>>(&object.shape)) renumber(*grid);
  }
  append(list<Bitmap>(), other.list<Bitmap>());
  append(list<Material>(), other.list<Material>());
  append(list<Mesh>(), other.list<Mesh>());
  append(list<VoxelGrid>(), other.list<VoxelGrid>());
  append(warnings, other.warnings);
  append(sources, other.sources);
  return std::move(other.list<Object>());
}

UpAxis Scene::up_axis(const Settings& with) const {
  if (with.model_up != UpAxis::automatic) return with.model_up;
  return !with.camera.eye || with.camera.up == Double3{0, 0, 1} ? usual_up : UpAxis::y;
}

SceneSummary Scene::summary() const {
  SceneSummary result{.bounds = Extents(*this).all};
  std::vector<std::uint64_t> voxels(all<VoxelGrid>().size());
  std::ranges::transform(all<VoxelGrid>(), voxels.begin(), &VoxelGrid::count);
  for (const Object& object : all<Object>()) {
    if (const auto* mesh = std::get_if<Id<Mesh>>(&object.shape))
      result.triangles += get(*mesh).triangles.size();
    if (const auto* grid = std::get_if<Id<VoxelGrid>>(&object.shape)) result.voxels += voxels[grid->index];
    result.spheres += std::holds_alternative<Sphere>(object.shape) ? 1 : 0;
  }
  return result;
}

}  // namespace voxlume
