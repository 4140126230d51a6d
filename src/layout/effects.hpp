/// The parameters of the renderer's own passes over a finished frame.
#pragma once

#include "layout/basic.hpp"

namespace voxlume::layout {

/// A blur keeps what it knows of its surroundings for squares of this side. A packet lies within one.
inline constexpr int blur_tile = 16;

/// Takes `keep` of a picture and `add` of a coarser one.
struct Shares {
  float keep, add;
};

enum class ToneMap : std::int32_t { natural, neutral, agx, aces, reinhard, none };

/// How radiance becomes sRGB.
struct Development {
  float gain;
  ToneMap tone_map;
  bool transparent;
};

/// The colours of a cube's first and last entries.
struct Grading {
  Triple lowest, highest;
};

struct Grain {
  float deviation;
  std::int32_t frame;
  std::int32_t top;  ///< The film's row at which the picture starts.
};

}  // namespace voxlume::layout
