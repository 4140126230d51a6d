/// Maps from the unit square.
#pragma once

#include "lanes/vector.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Shirley and Chiu's concentric map, which keeps strata compact.
VOXLUME_KERNEL Vec2 sample_disk(Vec2 u) {
  const Float x = u.x * 2.0f - 1.0f, y = u.y * 2.0f - 1.0f;
  const Mask wide = abs(x) > abs(y);
  const Float radius = select(wide, x, y);
  const Float angle = select(radius == 0.0f, 0.0f, select(wide, y, x) / radius) * (pi / 4),
              a2 = angle * angle;
  const Float along = radius * polynomial(a2, 1.0f, -0.5f, 1.0f / 24, -1.0f / 720, 1.0f / 40320);
  const Float across = radius * angle * polynomial(a2, 1.0f, -1.0f / 6, 1.0f / 120, -1.0f / 5040);
  return {select(wide, along, across), select(wide, across, along)};
}

/// About +Z; the pdf is z / pi per unit solid angle.
VOXLUME_KERNEL Vec3 sample_cosine_hemisphere(Vec2 u) {
  const Vec2 disk = sample_disk(u);
  return {disk.x, disk.y, safe_sqrt(1.0f - length_squared(disk))};
}

/// Uniform within the cone about +Z whose half angle has this 1 - cos.
VOXLUME_KERNEL Vec3 sample_cone(Vec2 u, Float versine) {
  const Vec2 disk = sample_disk(u);
  const Float drop = length_squared(disk) * versine, spread = safe_sqrt(versine * (2.0f - drop));
  return {disk.x * spread, disk.y * spread, 1.0f - drop};
}

/// Per unit solid angle.
VOXLUME_KERNEL Float cone_pdf(Float versine) { return (0.5f * inv_pi) / versine; }

/// Uniform weights of a triangle's second and third corners (Heitz 2019).
VOXLUME_KERNEL Vec2 sample_triangle(Vec2 u) {
  const Float half = min(u.x, u.y) * 0.5f;
  return {u.x - half, u.y - half};
}

}  // namespace voxlume::VOXLUME_TARGET
