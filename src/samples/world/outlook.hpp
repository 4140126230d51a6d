#pragma once

#include "samples/world/terrain.hpp"

namespace voxlume::samples {

/// A camera in the air, a little above dry ground with no tree on it.
struct Outlook {
  static constexpr float fov_degrees = 50;
  static constexpr double pitch_degrees = -2.5, sun_elevation_degrees = 26;

  Double3 eye;
  double yaw_degrees = 0;
  double sun_yaw_degrees = 0;  ///< Of one who faces the sun.
};

/// The finest view near the origin: a cabin among trees, water beyond it, and mountains behind that.
Outlook choose_outlook(const Terrain& terrain);

}  // namespace voxlume::samples
