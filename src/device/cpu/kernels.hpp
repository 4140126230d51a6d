/// What each CPU target exports. Only plain structs cross this line.
#pragma once

#include <cstddef>
#include <cstdint>

#include "layout/frame.hpp"
#include "layout/rays.hpp"
#include "layout/realtime.hpp"
#include "layout/scene.hpp"

namespace voxlume::cpu {

/// The most pixels that a real-time stage takes at once. Pictures stream better in long rows.
inline constexpr int strip_width = 128, strip_height = 8;

struct Kernels {
  int lanes;

  /// Adds to `sums` the radiance of the tile's samples, and returns how many rays that took.
  std::uint64_t (*render_tile)(const layout::Scene&, const layout::Frame&, const layout::Tile&,
                               layout::TileSums& sums);
  std::uint64_t (*run_strip)(layout::Stage, const layout::Scene&, const layout::Frame&,
                             const layout::Realtime&, const layout::Tile& strip);
  void (*trace)(const layout::Scene&, const layout::RayColumns&, const layout::HitColumns&);
};

}  // namespace voxlume::cpu
