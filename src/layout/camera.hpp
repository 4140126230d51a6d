#pragma once

#include "layout/basic.hpp"

namespace voxlume::layout {

/// The ray of film position (x, y), in pixels from the top left, leaves `origin(x, y)` along `direction(x,
/// y)`.
struct Camera {
  struct Linear {
    Triple at_corner, per_x, per_y;
  } origin, direction;
  bool has_lens;  ///< Otherwise a ray needs no random numbers.
  /// A pixel covers `pixel_width + t * pixel_angle` at distance t along its ray.
  float pixel_width, pixel_angle;
  /// The depth of a point p is `dot(p - eye, depth_axis)`, or its distance from `eye` if the axis is zero.
  Triple eye, depth_axis;
};

}  // namespace voxlume::layout
