#pragma once

#include "kernel/trace/ray.hpp"
#include "layout/frame.hpp"

namespace voxlume::VOXLUME_TARGET {

struct PixelPlace {
  Int x, y;
};

/// Pixel `i` of a tile, in an order that keeps any run of them close together.
VOXLUME_KERNEL PixelPlace z_curve(Int i) {
  const auto even_bits = [](Int n)
                             VOXLUME_LAMBDA { return (n & 1) | (n >> 1 & 2) | (n >> 2 & 4) | (n >> 3 & 8); };
  return {even_bits(i), even_bits(i >> 1)};
}

/// An offset from a pixel's centre, distributed as the filter, so that every sample weighs the same.
VOXLUME_KERNEL Vec2 sample_filter(layout::Filter filter, Vec2 u) {
  if (filter == layout::Filter::box) return {u.x - 0.5f, u.y - 0.5f};
  if (filter == layout::Filter::tent) {
    const Float x = u.x * 2.0f - 1.0f, y = u.y * 2.0f - 1.0f;
    return {times_sign(1.0f - sqrt(1.0f - abs(x)), x), times_sign(1.0f - sqrt(1.0f - abs(y)), y)};
  }
  // Box and Muller's method, for a deviation of 0.4 pixels, cut off at 3.7 deviations.
  const Float radius = 0.4f * safe_sqrt(-1.38629436f * log2(1.0f - 0.999f * u.x));
  const SineCosine angle = sincos_turns(u.y);
  return {radius * angle.cosine, radius * angle.sine};
}

/// `film` is in pixels from the top left corner, and `lens` in the unit square. A ray is idle where the
/// projection leaves the film blank.
VOXLUME_KERNEL Ray camera_ray(const layout::Camera& camera, Vec2 film, Vec2 /*lens*/) {
  const auto at = [&](const layout::Camera::Linear& map) VOXLUME_LAMBDA {
    return splat(map.at_corner) + splat(map.per_x) * film.x + splat(map.per_y) * film.y;
  };
  return {at(camera.origin), normalize(at(camera.direction)), far_away};
}

}  // namespace voxlume::VOXLUME_TARGET
