#pragma once

#include "kernel/surface/paint.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Times the size of the numbers that a position came from, a distance that clears its rounding.
inline constexpr float rounding_margin = 0x1p-20f;

enum PointBits : std::int32_t {
  point_behind = 1,    ///< Seen from the back.
  point_in_lamps = 2,  ///< If it emits, light sampling could have chosen it.
};

/// A place on a surface, whatever its shape.
struct SurfacePoint {
  Vec3 position, normal, shading_normal;
  Float margin;  ///< How far along the normal a ray must start to be clear of the surface.
  Paint paint;
  Int material, bits;
  Float outer_ior;  ///< Of what lies in front.

  /// Where a ray in this direction starts.
  [[nodiscard]] VOXLUME_KERNEL Vec3 spawn(Vec3 direction) const {
    return position + normal * times_sign(margin, dot(direction, normal));
  }
};

VOXLUME_KERNEL SurfacePoint plain_point(Vec3 position, Vec3 normal, Int material) {
  return {position, normal, normal, 0.0f, {{0.0f, 0.0f}, splat(1.0f)}, material, point_in_lamps, 1.0f};
}

}  // namespace voxlume::VOXLUME_TARGET
