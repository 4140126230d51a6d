/// What each CPU target exports. Only plain structs cross this line.
#pragma once

#include <cstddef>
#include <cstdint>

#include "layout/frame.hpp"
#include "layout/rays.hpp"
#include "layout/scene.hpp"

namespace voxlume::cpu {

struct Kernels {
  int lanes;

  /// Adds to `sums` the radiance of the tile's samples, and returns how many rays that took.
  std::uint64_t (*render_tile)(const layout::Scene&, const layout::Frame&, const layout::Tile&,
                               layout::TileSums& sums);
  void (*trace)(const layout::Scene&, const layout::RayColumns&, const layout::HitColumns&);
};

}  // namespace voxlume::cpu
