#include "scene/seen_scene.hpp"

#include <algorithm>

#include "scene/validate.hpp"

namespace voxlume {
namespace {

/// Brings `seen` up to date, and leaves in `changes` those that differ.
template <template <class> class Seen, class T>
void compare(const Scene& scene, std::vector<Seen<T>>& seen, SceneChanges& changes) {
  const std::size_t known = seen.size();
  seen.resize(scene.all<T>().size());
  std::erase_if(changes.of<T>(), [&](std::uint32_t i) {
    const bool same = i < known && seen[i].item == scene.all<T>()[i];
    seen[i] = {scene.id_at<T>(i), scene.all<T>()[i]};
    return same;
  });
}

template <template <class> class Seen, class T>
void copy(const Scene& scene, std::vector<Seen<T>>& seen) {
  seen.reserve(scene.all<T>().size());
  for (const T& item : scene.all<T>()) seen.push_back({scene.id_at<T>(seen.size()), item});
}

template <class T>
void validate_each(const Scene& scene, std::span<const std::uint32_t> indices) {
  for (const std::uint32_t i : indices) validate_item<T>(scene, i);
}

}  // namespace

void merge(std::vector<std::uint32_t>& indices, std::span<const std::uint32_t> more) {
  indices.insert(indices.end(), more.begin(), more.end());
  std::ranges::sort(indices);
  indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
}

std::vector<std::uint32_t> members_of(const Groups& groups, std::span<const std::uint32_t> chosen) {
  std::vector<std::uint32_t> members;
  for (const std::uint32_t group : chosen) members.append_range(groups.of(group));
  std::ranges::sort(members);
  return members;
}

bool SeenScene::Edits::empty() const {
  return std::ranges::all_of(changes.lists, [](const auto& list) { return list.empty(); });
}

SeenScene::SeenScene(const Scene& scene) {
  copy(scene, objects_);
  copy(scene, materials_);
  copy(scene, points_);
  copy(scene, beams_);
  for (const VoxelGrid& grid : scene.all<VoxelGrid>())
    grids_.push_back({grid.journal().revision(), grid.block_types});
  for (std::uint32_t i = 0; i < objects_.size(); ++i) group(i, objects_[i].item);
}

void SeenScene::group(std::uint32_t index, const Object& object) {
  const auto* mesh = std::get_if<Id<Mesh>>(&object.shape);
  const auto* grid = std::get_if<Id<VoxelGrid>>(&object.shape);
  by_mesh.put(index, mesh != nullptr ? mesh->index : Groups::none);
  by_grid.put(index, grid != nullptr ? grid->index : Groups::none);
  by_material.put(index, object.material.index);
}

void SeenScene::validate(const Scene& scene, const SceneChanges& changes) const {
  validate_counts(scene);
  validate_each<Bitmap>(scene, changes.of<Bitmap>());
  validate_each<Material>(scene, changes.of<Material>());
  validate_each<Mesh>(scene, changes.of<Mesh>());
  for (const std::uint32_t i : changes.of<VoxelGrid>()) {
    const bool keeps_types =
        i < grids_.size() && scene.all<VoxelGrid>()[i].block_types.size() >= grids_[i].block_types.size();
    validate_grid(scene, i, keeps_types ? grids_[i].revision : 0);
  }
  validate_each<Object>(scene, changes.of<Object>());
  validate_each<PointLight>(scene, changes.of<PointLight>());
  validate_each<DirectionalLight>(scene, changes.of<DirectionalLight>());

  // What has not changed may hold something that has gone, or a layer that has become a blend.
  validate_each<Object>(scene, members_of(by_mesh, changes.of<Mesh>()));
  validate_each<Object>(scene, members_of(by_grid, changes.of<VoxelGrid>()));
  bool links_matter = !changes.of<Bitmap>().empty();
  for (const std::uint32_t i : changes.of<Material>()) {
    if (i >= materials_.size() || !materials_[i].id) continue;
    const bool gone = !scene.contains(materials_[i].id);
    if (gone) validate_each<Object>(scene, by_material.of(i));
    links_matter = links_matter || gone ||
                   (materials_[i].item.layers.empty() && !scene.all<Material>()[i].layers.empty());
  }
  if (links_matter) validate_links(scene);
}

SeenScene::Edits SeenScene::accept(const Scene& scene, SceneChanges changes) {
  std::vector<Move> moves;
  for (const std::uint32_t i : changes.of<Object>()) {
    const Object& object = scene.all<Object>()[i];
    if (i < objects_.size() && scene.contains(objects_[i].id) && objects_[i].item.visible &&
        objects_[i].item.transform != object.transform)
      moves.push_back({objects_[i].id, objects_[i].item.transform});
    group(i, object);
  }
  compare(scene, objects_, changes);
  compare(scene, materials_, changes);
  compare(scene, points_, changes);
  compare(scene, beams_, changes);
  const std::size_t known = grids_.size();
  grids_.resize(scene.all<VoxelGrid>().size());
  std::erase_if(changes.of<VoxelGrid>(), [&](std::uint32_t i) {
    const VoxelGrid& grid = scene.all<VoxelGrid>()[i];
    const Grid before = std::exchange(grids_[i], {grid.journal().revision(), grid.block_types});
    return i < known && before == grids_[i];
  });
  merge(changes.of<Object>(), members_of(by_mesh, changes.of<Mesh>()));
  return {std::move(changes), std::move(moves)};
}

}  // namespace voxlume
