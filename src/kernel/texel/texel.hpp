/// Which texel a point of a surface lies in.
#pragma once

#include "kernel/surface/mesh_point.hpp"
#include "kernel/texel/store.hpp"

namespace voxlume::VOXLUME_TARGET {

/// On a voxel, a square of a face's texture, which is the larger the farther away it is. Elsewhere, the part
/// of the surface that is in a cube of a few pixels.
class Texel {
 public:
  /// `normal` is on the side that is seen.
  VOXLUME_KERNEL Texel(const layout::Scene& scene, const layout::TexelStore& store,
                       const layout::Camera& camera, const Hit& hit, Vec3 position, Vec3 normal, Mask active)
      : scene_(scene),
        on_voxel_(active & (hit.source < layout::hit_ground)),
        grid_(select(on_voxel_, layout::hit_first_grid - hit.source, 0)) {
    const Vec3 sight = position - splat(store.least_size.eye);
    const Float distance = length(sight);
    const Float cosine =
        store.least_size.angle > 0 ? dot(sight, normal) / distance : dot(splat(camera.forward), normal);
    // A slanting texel covers as many pixels as one that faces the eye.
    size = (store.least_size.width + store.least_size.angle * distance) / sqrt(max(abs(cosine), 0.03f));
    Place place{{0, 0, 0}, 0, 0};
    if (any(active & !on_voxel_)) place = in_space(position, normal, hit.source);
    if (any(on_voxel_)) place = select(on_voxel_, on_face(store.resolution_bits, position, normal), place);

    const Mask x = place.facing<2, z = place.facing> 3;
    const Int u = select(x, place.cell.y, place.cell.x), v = select(z, place.cell.y, place.cell.z),
              plane = select(x, place.cell.x, select(z, place.cell.z, place.cell.y));
    const Int mixed = hash(hash((u >> 1) + place.kind * 0x9e3779b1u) + (v >> 1) * 0x85ebca77u + place.facing),
              other = hash(mixed + plane);
    key = {(other ^ u << 7 >> 8 << 8) | INT32_MIN,
           min(floor_to_int(to_unit(hash(other + (v >> 1))) * static_cast<float>(store.buckets)),
               store.buckets - 1),
           (u & 1) | (v & 1) << 1};
    axis_ = place.facing >> 1;
  }

  [[nodiscard]] VOXLUME_KERNEL Anchor anchor(const SurfacePoint& point, Int medium, Int need) const {
    Vec3 position = point.position;
    Float width = 0.0f;
    if (any(on_voxel_)) {
      const auto grid = gather_alike(scene_.voxels.instances, grid_);
      const Affine to_local = grid[&layout::GridInstance::to_local];
      const Vec3 local = to_local.point(position);
      const Float side = min(cells_, 1.0f);
      const Vec3 middle =
          each_channel(local, [&](Float v) VOXLUME_LAMBDA { return (floor(v / side) + 0.5f) * side; });
      const Vec3 across{select(axis_ == 0, 0.0f, 1.0f), select(axis_ == 1, 0.0f, 1.0f),
                        select(axis_ == 2, 0.0f, 1.0f)};
      position = select(on_voxel_,
                        position + grid[&layout::GridInstance::to_world].vector((middle - local) * across),
                        position);
      // Samples keep as clear of the face's edges as a ray's hit does.
      width = select(on_voxel_, max(side - 4.0f * point.margin * length(to_local.vector(point.normal)), 0.0f),
                     0.0f);
    }
    return {position + point.normal * point.margin,
            pack_normal(point.shading_normal),
            medium,
            key.name + key.corner,
            select(on_voxel_, grid_ + 1, 0) << 4 | axis_ << 2 | need,
            width};
  }

  TexelKey key;
  Float size;  ///< At least half its width.

 private:
  struct Place {
    Cell cell;
    Int facing;  ///< -X, +X, -Y, +Y, -Z or +Z.
    Int kind;    ///< Of its object and its size.
  };

  [[nodiscard]] VOXLUME_KERNEL static Int facing_of(Vec3 normal) {
    const Float most = max_component(abs(normal));
    const Mask x = abs(normal.x) == most, y = abs(normal.y) == most;
    return select(x, 1, select(y, 3, 5)) +
           (bits_of(select(x, normal.x, select(y, normal.y, normal.z))) >> 31);
  }

  /// Of the next power of two.
  [[nodiscard]] VOXLUME_KERNEL static Int exponent_over(Float x) { return (bits_of(x) >> 23) - 126; }
  [[nodiscard]] VOXLUME_KERNEL static Float two_to(Int n) { return float_from_bits((n + 127) << 23); }

  [[nodiscard]] VOXLUME_KERNEL Place in_space(Vec3 position, Vec3 normal, Int source) const {
    const Int level = clamp(exponent_over(size), -100, 100);
    // Off the surface, which may lie just between two cells.
    return {floor_to_int(position * two_to(0 - level) + normal * 0.031f), facing_of(normal),
            source * 256 + level};
  }

  VOXLUME_KERNEL Place on_face(int resolution_bits, Vec3 position, Vec3 normal) {
    using G = layout::GridInstance;
    const auto grid = gather_alike(scene_.voxels.instances, grid_);
    const Vec3 turned = grid[&G::to_world].normal_back(normal);
    const Float cell_size = max_component(abs(turned));
    // Faces share a texel only when they are much smaller than one.
    const Int wanted = exponent_over(size / cell_size),
              level = clamp(select(wanted > 0, wanted - 1, wanted), -resolution_bits, 20);
    cells_ = two_to(level);
    const Int finer = max(0 - level, 0), coarser = max(level, 0);
    const Vec3 local = grid[&G::to_local].point(position) + turned * (0.5f * min(cells_, 1.0f) / cell_size);
    const Cell inner = floor_to_int(local * two_to(finer));
    const auto whole = [&](Int part, Int first)
                           VOXLUME_LAMBDA { return shift_right(part + shift_left(first, finer), coarser); };
    return {{whole(inner.x, grid[&G::first_x]), whole(inner.y, grid[&G::first_y]),
             whole(inner.z, grid[&G::first_z])},
            facing_of(turned),
            (grid[&G::object] ^ -1) * 256 + level - 1024};
  }

  const layout::Scene& scene_;
  Mask on_voxel_;
  Int grid_, axis_;
  Float cells_ = 1.0f;
};

}  // namespace voxlume::VOXLUME_TARGET
