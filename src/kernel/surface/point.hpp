#pragma once

#include "kernel/surface/paint.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Times the size of the numbers that a position came from, a distance that clears its rounding.
inline constexpr float rounding_margin = 0x1p-20f;

enum PointBits : std::int32_t {
  point_behind = 1,    ///< Seen from the back.
  point_in_lamps = 2,  ///< If it emits, light sampling could have chosen it.
  point_buried = 4,    ///< Between two opaque voxels.
  point_curved = 8,    ///< On a sphere, or a triangle whose corners have different normals.
};

/// A place on a surface, whatever its shape.
struct SurfacePoint {
  Vec3 position, normal, shading_normal;
  /// Along u and against v, of any length; zero where they are not needed or not known.
  Vec3 tangent, bitangent;
  Float margin;  ///< How far along the normal a ray must start to be clear of the surface.
  Paint paint;
  Int material, bits;
  Int ends;  ///< A medium that ends here, where the face is that of the next voxel; or 0.

  /// Where a ray in this direction starts.
  [[nodiscard]] VOXLUME_KERNEL Vec3 spawn(Vec3 direction) const {
    return position + normal * times_sign(margin, dot(direction, normal));
  }
};

VOXLUME_KERNEL SurfacePoint plain_point(Vec3 position, Vec3 normal, Int material) {
  return {position, normal, normal, splat(0.0f), splat(0.0f), 0.0f, no_paint(), material, point_in_lamps, 0};
}

}  // namespace voxlume::VOXLUME_TARGET
