#include "render/upload/render_space.hpp"

#include "render/convert.hpp"

namespace voxlume::render {
namespace {

/// Render space moves when edits take a scene this many times its size from the origin: floats lose six bits.
constexpr double farthest_sizes = 64;
/// Or when they take a world's nearest voxel this many cells from it: floats still tell 2,048 parts of a
/// cell.
constexpr double farthest_cells = 4096;

bool is_near_origin(const Bounds& bounds, double sizes) {
  return bounds.empty() || length(bounds.center()) <= sizes * length(bounds.size());
}

bool is_far(const Bounds& cells, Double3 point) {
  return max_component(max(cells.lower - point, point - cells.upper)) > farthest_cells;
}

/// Null unless it shows some voxels.
const VoxelGrid* grid_of(const Scene& scene, const Object& object) {
  const auto* id = std::get_if<Id<VoxelGrid>>(&object.shape);
  if (id == nullptr || !object.visible || !is_invertible(object.transform)) return nullptr;
  return scene.get(*id).chunks().empty() ? nullptr : &scene.get(*id);
}

}  // namespace

RenderSpace::RenderSpace(const Scene& scene, const Bounds& all, UpAxis up)
    : upright_(up == UpAxis::z ? Transform{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}} : Transform{}) {
  center_on(all);
  for (std::uint32_t i = 0; i < scene.all<Object>().size(); ++i) consider(scene, i);
  follow(scene, all, {});
}

bool RenderSpace::follow(const Scene& scene, const Bounds& all, std::span<const std::uint32_t> objects) {
  const Transform before = to_render;
  for (const std::uint32_t i : objects) consider(scene, i);
  if (const VoxelGrid* grid = world(scene)) {
    const Transform& transform = scene.get(world_).transform;
    // The corner of a cell becomes the origin, so that those of all others are exact.
    if (is_far(grid->bounds(), (to_render * transform).inverse().origin))
      to_render = upright_ * Transform::translate(-transform.point(Double3(Int3(grid->bounds().center()))));
  } else if (!is_near_origin(to_render.bounds(all), farthest_sizes)) {
    center_on(all);
  }
  return to_render != before;
}

void RenderSpace::consider(const Scene& scene, std::uint32_t object) {
  const VoxelGrid* grid = grid_of(scene, scene.all<Object>()[object]);
  if (grid == nullptr || !is_far(grid->bounds(), {})) return;
  if (const VoxelGrid* largest = world(scene);
      largest == nullptr || grid->chunks().size() > largest->chunks().size())
    world_ = scene.id_at<Object>(object);
}

const VoxelGrid* RenderSpace::world(const Scene& scene) const {
  return scene.contains(world_) ? grid_of(scene, scene.get(world_)) : nullptr;
}

/// A scene around the origin stays there: its subject is, however far its backdrop reaches.
void RenderSpace::center_on(const Bounds& all) {
  to_render = is_near_origin(all, 1) ? upright_ : upright_ * Transform::translate(-all.center());
}

}  // namespace voxlume::render
