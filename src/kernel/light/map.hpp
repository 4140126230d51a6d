/// An environment map, sampled in exact proportion to its bilinear density, so that a sun of one texel is as
/// quiet as a lamp.
#pragma once

#include "kernel/sampler.hpp"
#include "kernel/tables.hpp"
#include "layout/lights.hpp"

namespace voxlume::VOXLUME_TARGET {

struct MapValue {
  Vec3 radiance;
  Float pdf;  ///< Per unit solid angle.
};

/// The texels at the corners of a cell.
class MapCell {
 public:
  VOXLUME_KERNEL MapCell(const layout::Map& map, Int x, Int y) {
    const Int left = select(x < 0, map.width - 1, min(x, map.width - 1)),
              right = select(left == map.width - 1, 0, left + 1);
    const Int top = clamp(y, 0, map.height - 1) * map.width,
              bottom = clamp(y + 1, 0, map.height - 1) * map.width;
    VOXLUME_UNROLL
    for (int i = 0; i < 4; ++i)
      corners_[i] = gather(map.texels, (i < 2 ? top : bottom) + (i % 2 == 0 ? left : right));
  }

  [[nodiscard]] VOXLUME_KERNEL MapValue at(Vec2 place, Float sin_theta) const {
    const auto blend = [&](auto member) VOXLUME_LAMBDA {
      return mix(mix(corners_[0][member], corners_[1][member], place.x),
                 mix(corners_[2][member], corners_[3][member], place.x), place.y);
    };
    return {blend(&T::radiance), blend(&T::density) / max(2 * pi * pi * sin_theta, 1e-12f)};
  }

  [[nodiscard]] VOXLUME_KERNEL Vec2 sample(Vec2 u) const {
    const auto density = [&](int i) VOXLUME_LAMBDA { return corners_[i][&T::density]; };
    const Float y = sample_linear(u.y, density(0) + density(1), density(2) + density(3));
    return {sample_linear(u.x, mix(density(0), density(2), y), mix(density(1), density(3), y)), y};
  }

 private:
  using T = layout::MapTexel;

  /// In [0, 1], with a density that runs from `a` to `b`.
  VOXLUME_KERNEL static Float sample_linear(Float u, Float a, Float b) {
    return saturate(u * (a + b) / (a + safe_sqrt(mix(a * a, b * b, u))));
  }

  Record<T> corners_[4];
};

VOXLUME_KERNEL MapValue map_at(const layout::Map& map, Vec3 direction) {
  const Float turns = 0.5f + map.turns + atan2(direction.x, -direction.z) * (0.5f * inv_pi);
  const Float sin_theta = sqrt(square(direction.x) + square(direction.z));
  const Float x = (turns - floor(turns)) * static_cast<float>(map.width) - 0.5f;
  const Float y = atan2(sin_theta, direction.y) * (inv_pi * static_cast<float>(map.height)) - 0.5f;
  const Int row = floor_to_int(y);
  const MapValue value = MapCell(map, floor_to_int(x), row).at({x - floor(x), y - floor(y)}, sin_theta);
  // The caps beyond the first and last rows are in no cell.
  return {value.radiance, select((row >= 0) & (row < map.height - 1), value.pdf, 0.0f)};
}

struct MapSample {
  Vec3 direction;
  MapValue value;
};

/// Halving both numbers level by level keeps them stratified (Clarberg et al. 2005).
VOXLUME_RARE MapSample sample_map(const layout::Map& map, const Vec2& random) {
  using S = layout::MapSplit;
  Vec2 u = random;
  Int x = 0, y = 0;
  const S* splits = map.splits;
  for (int level = map.levels; level > 0; --level) {
    const int width = ((map.width - 1) >> level) + 1, height = ((map.height - 2) >> level) + 1;
    const auto split = gather(splits, y * width + x);
    const Mask left = u.x < split[&S::left];
    const Float top_chance = select(left, split[&S::top_if_left], split[&S::top_if_right]);
    const Mask top = u.y < top_chance;
    u = {rescale(u.x, split[&S::left], left), rescale(u.y, top_chance, top)};
    x = x + x + select(left, 0, 1);
    y = y + y + select(top, 0, 1);
    splits += static_cast<std::ptrdiff_t>(width) * height;
  }
  const MapCell cell(map, x, y);
  const Vec2 place = cell.sample(u);
  const SineCosine phi =
      sincos_turns((to_float(x) + place.x + 0.5f) / static_cast<float>(map.width) - (0.5f + map.turns));
  const SineCosine theta = sincos_turns((to_float(y) + place.y + 0.5f) / static_cast<float>(2 * map.height));
  return {{theta.sine * phi.sine, theta.cosine, -theta.sine * phi.cosine}, cell.at(place, theta.sine)};
}

}  // namespace voxlume::VOXLUME_TARGET
