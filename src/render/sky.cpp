#include "render/sky.hpp"

#include "render/camera.hpp"
#include "render/convert.hpp"

namespace voxlume::render {
namespace {

/// Sunlight through the air, scaled so that white in the light of a high sun and sky is about 1.
Color sunlight(double elevation_degrees) {
  if (elevation_degrees <= 0) return {};
  // Kasten and Young's air mass (1989).
  const double air =
      1 / (std::sin(radians(elevation_degrees)) + 0.50572 * std::pow(elevation_degrees + 6.07995, -1.6364));
  return Color(Double3{std::exp(-0.06 * air), std::exp(-0.12 * air), std::exp(-0.23 * air)} * 3.5);
}

}  // namespace

layout::Sky make_sky(const Environment& environment, const Sun& sun, const Camera& camera) {
  layout::Sky sky{};
  if (environment.radiance) {
    sky.zenith = sky.horizon = sky.nadir = to_layout(*environment.radiance);
  } else {
    const auto daylight =
        static_cast<float>(std::sqrt(std::clamp((sun.elevation_degrees + 6) / 36.0, 0.0004, 1.0)));
    const float strength = environment.sky_strength * daylight;
    sky.zenith = to_layout(Color{0.21f, 0.33f, 0.58f} * strength);
    sky.horizon = to_layout(Color{0.60f, 0.66f, 0.74f} * strength);
    sky.nadir = to_layout(Color{0.30f, 0.30f, 0.31f} * strength);
    sky.glow = to_layout(sunlight(sun.elevation_degrees) * (0.06f * environment.sky_strength));
  }
  const Color irradiance =
      sun.irradiance.value_or(environment.radiance ? Color{} : sunlight(sun.elevation_degrees));
  const double radius = radians(sun.diameter_degrees) / 2;
  sky.has_sun = max_component(irradiance) > 0;
  const float azimuth = sun.azimuth_degrees.value_or(camera.azimuth_degrees.value_or(front_azimuth) - 68);
  sky.sun_direction = to_layout(direction_at(azimuth, sun.elevation_degrees));
  sky.sun_radiance = to_layout(Double3(irradiance) / (std::numbers::pi * std::pow(std::sin(radius), 2)));
  sky.sun_versine = static_cast<float>(1 - std::cos(radius));
  return sky;
}

}  // namespace voxlume::render
