#pragma once

#include "layout/basic.hpp"

namespace voxlume::layout {

/// `flat` is perspective or orthographic.
enum class Projection : std::int32_t { flat, equirect, cylindrical, fisheye, rig };

/// Film positions (x, y) are in pixels from the top left.
struct Camera {
  Projection projection;
  /// A flat projection's ray leaves `origin(x, y)` along `direction(x, y)`, which is one unit deep.
  struct Linear {
    Triple at_corner, per_x, per_y;
  } origin, direction;
  /// The others leave the eye, and read the film as `(x, y) * scale + shift`.
  struct Axis {
    float scale, shift;
  } x, y;
  Triple right, up, forward;
  float rim_turns;                   ///< Of a fisheye: from its axis to the edge of its circle.
  std::int32_t columns, face_count;  ///< Of a rig.

  bool has_lens;  ///< Otherwise a ray needs no random numbers.
  /// From the lens's rim, a ray starts `lens_radius` to the side and leans back by `lens_slope`.
  float lens_radius, lens_slope;

  /// A pixel covers `pixel_width + t * pixel_angle` at distance t along its ray.
  float pixel_width, pixel_angle;
  /// The depth of a point p is `dot(p - eye, depth_axis)`, or its distance from `eye` if the axis is zero.
  Triple eye, depth_axis;
};

}  // namespace voxlume::layout
