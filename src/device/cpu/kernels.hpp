/// What each CPU target exports. Only plain structs cross this line.
#pragma once

#include <cstddef>
#include <cstdint>

#include "layout/frame.hpp"
#include "layout/rays.hpp"
#include "layout/scene.hpp"

namespace voxlume::cpu {

/// Rays as columns. Every column has room for `count` rounded up to a multiple of 16.
struct RayColumns {
  const float* origin[3];
  const float* direction[3];
  const float* t_max;
  std::size_t count;
};

/// See `layout/rays.hpp`.
struct HitColumns {
  float* t;
  std::int32_t* source;
  std::int32_t* primitive;
};

struct Kernels {
  int lanes;
  int bvh_arity;
  /// Sets `sums` to the radiance of the tile's samples, and returns how many rays that took.
  std::uint64_t (*render_tile)(const layout::Scene&, const layout::Frame&, const layout::Tile&,
                               layout::TileSums& sums);
  /// `coherent` says that neighbouring rays go the same way, which only speed depends on.
  void (*closest)(const layout::Scene&, const RayColumns&, const HitColumns&, bool coherent);
  void (*any)(const layout::Scene&, const RayColumns&, const HitColumns&, bool coherent);
  void (*develop)(const layout::Triple* radiance, std::size_t count, float gain, layout::ToneMap,
                  std::int32_t* pixels);
};

}  // namespace voxlume::cpu
