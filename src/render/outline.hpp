#pragma once

#include <algorithm>

#include "scene/extents.hpp"
#include "scene/voxel_chunk.hpp"

namespace voxlume::render {

/// A `quick` outline takes only some triangles of a large mesh, and may miss a thin spike.
enum class Outline { quick, enclosing };

/// Calls `visit(center, radius)` for balls that together outline the scene closely, taken through `to_space`.
template <class Visit>
void visit_outline(const Scene& scene, const Extents& extents, const Transform& to_space, Outline kind,
                   const Visit& visit) {
  const auto visit_box = [&](const Transform& transform, const Bounds& box) {
    for (int i = 0; i < 8 && !box.empty(); ++i) visit(transform.point(box.corner(i)), 0.0);
  };
  const auto objects = scene.all<Object>();
  if (objects.size() > 256) {
    // Among many parts, each is too small for its exact shape to matter.
    for (const Bounds& box : extents.each) visit_box(to_space, box);
    return;
  }
  for (const Object& object : objects) {
    if (!object.visible) continue;
    const Transform transform = to_space * object.transform;
    if (const auto* sphere = std::get_if<Sphere>(&object.shape)) {
      visit(transform.origin,
            sphere->radius * std::max({length(transform.x), length(transform.y), length(transform.z)}));
    } else if (const auto* id = std::get_if<Id<Mesh>>(&object.shape)) {
      const Mesh& mesh = scene.get(*id);
      const std::size_t stride =
          kind == Outline::enclosing ? 1 : mesh.triangles.size() / (2048 + 16384 / objects.size()) + 1;
      for (std::size_t i = 0; i < mesh.triangles.size(); i += stride) {
        for (const std::uint32_t corner : mesh.triangles[i])
          visit(transform.point(Double3(mesh.positions[corner])), 0.0);
      }
    } else {
      const auto& chunks = scene.get(std::get<Id<VoxelGrid>>(object.shape)).chunks();
      for (const auto& [key, chunk] : chunks) {
        const Transform placed = transform * Transform::translate(Double3(chunk_at(key)) * VoxelChunk::side);
        if (chunks.size() * objects.size() > 64) {
          visit_box(placed, chunk->bounds());
          continue;
        }
        for (int brick = 0; brick < VoxelChunk::brick_count; ++brick) {
          if (std::ranges::max(chunk->palette(brick)) == 0) continue;
          const Double3 corner(VoxelChunk::cell_at(brick, 0));
          visit_box(placed, {max(corner, chunk->bounds().lower),
                             min(corner + Double3{4, 4, 4}, chunk->bounds().upper)});
        }
      }
    }
  }
}

}  // namespace voxlume::render
