/// Light from beyond the scene. Only the sun is sampled: the sky is smooth, so the BSDF's own samples suit
/// it.
#pragma once

#include "kernel/light/light.hpp"
#include "kernel/trace/ray.hpp"
#include "kernel/warp.hpp"
#include "layout/frame.hpp"

namespace voxlume::VOXLUME_TARGET {

VOXLUME_KERNEL Vec3 sky_radiance(const layout::Sky& sky, Vec3 direction) {
  const Float low = square(square(1.0f - abs(direction.y)));
  const Float near_sun = square(square(square(0.5f + 0.5f * dot(direction, splat(sky.sun_direction)))));
  return mix(select(direction.y < 0.0f, splat(sky.nadir), splat(sky.zenith)), splat(sky.horizon), low) +
         splat(sky.glow) * near_sun;
}

/// Judged by the chord, which keeps its digits for a small sun.
VOXLUME_KERNEL Mask sees_sun(const layout::Sky& sky, Vec3 direction) {
  return length_squared(direction - splat(sky.sun_direction)) < 2 * sky.sun_versine;
}

VOXLUME_KERNEL LightSample sample_sun(const layout::Sky& sky, Vec2 u) {
  const Float pdf = cone_pdf(sky.sun_versine);
  return {Basis(splat(sky.sun_direction)).to_world(sample_cone(u, sky.sun_versine)), far_away,
          splat(sky.sun_radiance) / pdf, pdf};
}

}  // namespace voxlume::VOXLUME_TARGET
