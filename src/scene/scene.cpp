#include <voxlume/scene.hpp>

#include <algorithm>

#include "scene/extents.hpp"

namespace voxlume {
namespace {

/// Moves `from` to the end of `to`.
template <class T>
void append(std::vector<T>& to, std::vector<T>& from) {
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

}  // namespace

std::optional<SceneChanges> Scene::changes_since(std::uint64_t then) const {
  const auto parts = journal_.since(then);
  if (!parts) return std::nullopt;
  SceneChanges changes;
  for (const auto& [in_list, index] : *parts) changes.lists[in_list].push_back(index);
  return changes;
}

std::vector<Object> Scene::import(Scene other) {
  const auto renumber = [this]<class T>(Id<T>& id) {
    if (id) id.index += all<T>().size();
  };
  for (Material& material : other.list<Material>().items) {
    Material::each_texture(material, [&](Texture& texture) { renumber(texture.bitmap); });
    for (Layer& layer : material.layers) renumber(layer.material);
  }
  for (VoxelGrid& grid : other.list<VoxelGrid>().items) {
    for (BlockType& type : grid.block_types) renumber(type.material);
  }
  std::vector<Object> objects = std::move(other.list<Object>().items);
  std::erase_if(objects,
                [&](const Object& object) { return !other.id_at<Object>(&object - objects.data()); });
  for (Object& object : objects) {
    renumber(object.material);
    if (auto* mesh = std::get_if<Id<Mesh>>(&object.shape)) renumber(*mesh);
    if (auto* grid = std::get_if<Id<VoxelGrid>>(&object.shape)) renumber(*grid);
  }
  const auto take = [this]<class T>(List<T>& from) {
    List<T>& to = list<T>();
    const auto first = static_cast<std::uint32_t>(to.items.size());
    for (const std::uint32_t index : from.vacant) to.vacant.push_back(first + index);
    append(to.items, from.items);
    append(to.generations, from.generations);
    for (std::uint32_t index = first; index < to.items.size(); ++index) note<T>(index);
  };
  take(other.list<Bitmap>());
  take(other.list<Material>());
  take(other.list<Mesh>());
  take(other.list<VoxelGrid>());
  append(warnings, other.warnings);
  append(sources, other.sources);
  return objects;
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
    if (!object.visible) continue;
    if (const auto* mesh = std::get_if<Id<Mesh>>(&object.shape))
      result.triangles += get(*mesh).triangles.size();
    if (const auto* grid = std::get_if<Id<VoxelGrid>>(&object.shape)) result.voxels += voxels[grid->index];
    result.spheres += std::holds_alternative<Sphere>(object.shape) ? 1 : 0;
  }
  return result;
}

}  // namespace voxlume
