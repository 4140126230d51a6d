/// Which texel a point of a surface lies in. On a voxel, that is a square of a face's texture, and the larger
/// the farther away it is. Elsewhere, it is the part of the surface that is in a cube of a few pixels.
#pragma once

#include "kernel/surface/mesh_point.hpp"
#include "kernel/texel/store.hpp"

namespace voxlume::VOXLUME_TARGET {

VOXLUME_KERNEL Float two_to(Int n) { return float_from_bits((n + 127) << 23); }

class Texel {
 public:
  /// `normal` is on the side that is seen.
  VOXLUME_KERNEL Texel(const layout::Scene& scene, const layout::TexelStore& store,
                       const layout::Camera& camera, Int source, Vec3 position, Vec3 normal, Mask active) {
    const Vec3 sight = position - splat(store.least_size.eye);
    const Float distance = length(sight);
    const Float cosine =
        store.least_size.angle > 0 ? dot(sight, normal) / distance : dot(splat(camera.forward), normal);
    // A slanting texel covers as many pixels as one that faces the eye.
    size = (store.least_size.width + store.least_size.angle * distance) / sqrt(max(abs(cosine), 0.03f));
    const Mask on_voxel = active & (source < layout::hit_ground);
    if (any(active & !on_voxel)) quarter = in_space(position, normal, source);
    if (any(on_voxel)) {
      const auto grid =
          gather_alike(scene.voxels.instances, select(on_voxel, layout::hit_first_grid - source, 0));
      quarter = select(on_voxel, on_face(grid, store.resolution_bits, position, normal), quarter);
    }
  }

  Square quarter{0, 0, 0, 0};  ///< The one that the point is in.
  Float size;                  ///< At least half its width.

 private:
  [[nodiscard]] VOXLUME_KERNEL static Square square_at(Cell cell, Vec3 normal, Int level, Int object) {
    const Float most = max_component(abs(normal));
    const Mask x = abs(normal.x) == most, y = (abs(normal.y) == most) & !x;
    const Int facing =
        select(x, 1, select(y, 3, 5)) + (bits_of(select(x, normal.x, select(y, normal.y, normal.z))) >> 31);
    return {select(x, cell.y, cell.x), select(x | y, cell.z, cell.y),
            select(x, cell.x, select(y, cell.y, cell.z)), object << 11 | (level + 128) << 3 | facing};
  }

  /// Of the power of two that is next under it.
  [[nodiscard]] VOXLUME_KERNEL static Int exponent(Float x) { return (bits_of(x) >> 23) - 127; }

  [[nodiscard]] VOXLUME_KERNEL Square in_space(Vec3 position, Vec3 normal, Int source) const {
    const Int level = clamp(exponent(size), -100, 100);
    // Off the surface, which may lie just between two cells.
    return square_at(floor_to_int(position * two_to(0 - level) + normal * 0.062f), normal, level, source);
  }

  [[nodiscard]] VOXLUME_KERNEL Square on_face(const Record<layout::GridInstance>& grid, int resolution_bits,
                                              Vec3 position, Vec3 normal) const {
    using G = layout::GridInstance;
    const Vec3 turned = grid[&G::to_world].normal_back(normal);
    const Float per_cell = 1.0f / max_component(abs(turned));
    // Faces share a texel only when they are much smaller than one.
    const Int wanted = exponent(size * per_cell),
              level = clamp(add_where(wanted >= 0, wanted, -1), -resolution_bits - 1, 20);
    const Int finer = max(0 - level, 0), coarser = max(level, 0);
    const Cell inner =
        floor_to_int(grid[&G::to_local].point(position) * two_to(finer) + turned * (0.5f * per_cell));
    const auto whole = [&](Int part, Int first)
                           VOXLUME_LAMBDA { return shift_right(part + shift_left(first, finer), coarser); };
    return square_at({whole(inner.x, grid[&G::first_x]), whole(inner.y, grid[&G::first_y]),
                      whole(inner.z, grid[&G::first_z])},
                     turned, level, -3 - grid[&G::object]);
  }
};

/// Where a sample of an anchor's texel starts: on a voxel, anywhere in the texel.
VOXLUME_KERNEL Vec3 sample_texel(const layout::Scene& scene, const Anchor& anchor, Vec3 normal, Vec2 u) {
  const Mask on_voxel = anchor.source < layout::hit_ground;
  if (!any(on_voxel)) return anchor.position;
  const auto grid =
      gather_alike(scene.voxels.instances, select(on_voxel, layout::hit_first_grid - anchor.source, 0));
  const Affine to_local = grid[&layout::GridInstance::to_local];
  const Float side = two_to(min(anchor.quarter.level() + 1, 0));
  // Samples keep as clear of the face's edges as a ray's hit does.
  const Float width = max(side - 4.0f * anchor.margin * length(to_local.vector(normal)), 0.0f);
  const Int axis = anchor.quarter.axis();
  const auto move = [&](int along, Float from, Float share) VOXLUME_LAMBDA {
    return select(axis == along, 0.0f, (floor(from / side) + 0.5f) * side + (share - 0.5f) * width - from);
  };
  const Vec3 local = to_local.point(anchor.position);
  const Vec3 moved = grid[&layout::GridInstance::to_world].vector(
      {move(0, local.x, u.x), move(1, local.y, select(axis == 0, u.x, u.y)), move(2, local.z, u.y)});
  return select(on_voxel, anchor.position + moved, anchor.position);
}

}  // namespace voxlume::VOXLUME_TARGET
