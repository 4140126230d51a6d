/// The sun and sky of a clear day or night.
#pragma once

#include <voxlume/settings.hpp>

namespace voxlume::render {

struct SunPlace {
  double azimuth_degrees;  ///< From +Z toward +X.
  double elevation_degrees;
};

/// With north toward -Z and east toward +X.
SunPlace sun_at(double hour, double latitude_degrees, int day);

/// The irradiance on a surface that faces the sun. White under a high sun and its sky has a radiance near 1.
Color sunlight(double elevation_degrees, double haze);

/// The sky without the sun's disc, laid out as `Environment::map`, with the sun toward -Z.
Image sky_map(double sun_elevation_degrees, double haze);

}  // namespace voxlume::render
