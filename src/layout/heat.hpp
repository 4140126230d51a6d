#pragma once

#include "layout/camera.hpp"
#include "layout/scene.hpp"

namespace voxlume::layout {

/// What the heat map's pass reads. It is too large for a pass's parameters, which point to it.
struct HeatView {
  Scene scene;
  Camera camera;
};

struct HeatParameters {
  const HeatView* view;
};

/// What that pass writes, for the ray through each pixel's centre.
struct RayCost {
  float nodes, primitives, voxel_steps;
  float hit;  ///< 1 or 0.
};

}  // namespace voxlume::layout
