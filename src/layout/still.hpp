/// The parameters of the passes that denoise a still.
#pragma once

#include "layout/frame.hpp"

namespace voxlume::layout {

struct Splitting {
  Camera camera;
  Fog fog;
  float top;  ///< The film's row at which the pictures start.
  float normal_samples;
  bool transparent;
  bool submerged;  ///< The camera is in a medium other than the fog.
};

}  // namespace voxlume::layout
