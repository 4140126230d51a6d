/// The sun and sky against astronomy and the optics of air.
#include "render/atmosphere.hpp"

#include <gtest/gtest.h>

namespace voxlume::render {
namespace {

using std::numbers::pi;

constexpr int march_equinox = 81, june_solstice = 172, december_solstice = 355;
constexpr double earth_tilt = 23.44;

/// The radiance of a level white surface under the sky alone.
Color sky_light(const Image& map) {
  Color sum{};
  for (int y = 0; y < map.height / 2; ++y) {
    const auto share =
        static_cast<float>(std::sin(2 * pi * (y + 0.5) / map.height) * pi / map.height / map.width);
    for (int x = 0; x < map.width; ++x) sum = sum + map.at(x, y) * share;
  }
  return sum;
}

Color daylight(double elevation, double haze) {
  const auto slant = static_cast<float>(std::sin(radians(elevation)) / pi);
  return sky_light(sky_map(elevation, haze)) + sunlight(elevation, haze) * slant;
}

Color toward(const Image& map, double degrees_from_sun, double elevation) {
  return map.at(static_cast<int>((0.5 + degrees_from_sun / 360) * map.width),
                static_cast<int>((0.5 - elevation / 180) * map.height));
}

double redness(Color color) { return std::log(color.x / color.z); }

TEST(SunPlace, AtAnEquinoxRisesDueEastAtSixAndSetsDueWest) {
  for (const double latitude : {-35.0, 0.0, 45.0, 70.0}) {
    EXPECT_NEAR(sun_at(6, latitude, march_equinox).azimuth_degrees, 90, 0.5);
    EXPECT_NEAR(sun_at(6, latitude, march_equinox).elevation_degrees, 0, 0.5);
    EXPECT_NEAR(sun_at(18, latitude, march_equinox).azimuth_degrees, -90, 0.5);
    EXPECT_NEAR(sun_at(12, latitude, march_equinox).elevation_degrees, 90 - std::abs(latitude), 0.5);
  }
}

TEST(SunPlace, FollowsTheEarthsTiltAtTheSolstices) {
  EXPECT_NEAR(sun_at(12, 45, june_solstice).elevation_degrees, 45 + earth_tilt, 0.1);
  EXPECT_NEAR(sun_at(12, 45, december_solstice).elevation_degrees, 45 - earth_tilt, 0.1);
  EXPECT_NEAR(sun_at(12, 45, june_solstice).azimuth_degrees, 0, 1e-6) << "south is +Z";
  EXPECT_NEAR(std::abs(sun_at(12, -45, june_solstice).azimuth_degrees), 180, 1e-6);
  EXPECT_NEAR(sun_at(0, 90 - earth_tilt, june_solstice).elevation_degrees, 0, 0.1) << "the midnight sun";
  EXPECT_NEAR(sun_at(3, 90, june_solstice).elevation_degrees, earth_tilt, 0.1);
}

// Exposure scales all colours alike, so the logarithm of their ratio is linear in what the light has crossed.
TEST(Sunlight, ReddensByBeersLaw) {
  const auto air_mass = [](double elevation) {  // Kasten and Young (1989).
    return 1 / (std::sin(radians(elevation)) + 0.50572 * std::pow(elevation + 6.07995, -1.6364));
  };
  const auto for_each_air_mass = [&](double elevation) {
    return (redness(sunlight(elevation, 0)) - redness(sunlight(90, 0))) / (air_mass(elevation) - 1);
  };
  for (const double elevation : {60.0, 20.0, 10.0})
    EXPECT_NEAR(for_each_air_mass(elevation) / for_each_air_mass(30), 1, 0.03);
  const auto from_haze = [](double haze) { return redness(sunlight(30, haze)) - redness(sunlight(30, 0)); };
  EXPECT_NEAR(from_haze(8) / from_haze(2), 4, 0.01);
}

TEST(Sunlight, EndsAtTheHorizon) {
  EXPECT_EQ(sunlight(0, 1), Color{});
  EXPECT_EQ(sunlight(-20, 1), Color{});
}

TEST(Sky, LightsWhiteAsWhiteByDayAndDimsThroughDusk) {
  for (const double haze : {0.0, 1.0, 4.0}) {
    for (int channel = 0; channel < 3; ++channel) EXPECT_NEAR(daylight(42, haze)[channel], 1, 0.1);
  }
  EXPECT_GT(luminance(daylight(5, 1)), 0.3);
  EXPECT_LT(luminance(daylight(-6, 1)), luminance(daylight(-2, 1)));
  EXPECT_LT(luminance(daylight(-18, 1)), 0.05);
}

TEST(Sky, HasTheColoursOfNoonAndSunset) {
  const Image day = sky_map(42, 1), sunset = sky_map(1, 1);
  EXPECT_LT(redness(toward(day, 170, 50)), -0.7) << "blue";
  EXPECT_GT(luminance(toward(day, 170, 3)), luminance(toward(day, 170, 50))) << "a pale horizon";
  EXPECT_GT(luminance(toward(day, 0, 42)), luminance(toward(day, 170, 42))) << "an aureole";
  EXPECT_GT(redness(toward(sky_map(42, 8), 170, 50)), redness(toward(day, 170, 50))) << "haze whitens";
  EXPECT_GT(redness(toward(sunset, 0, 2)), 1);
  EXPECT_LT(redness(toward(sunset, 0, 88)), 0) << "ozone keeps the zenith blue";
}

TEST(Sky, IsSymmetricFiniteAndNeverBlack) {
  for (const double elevation : {-90.0, -18.0, -6.0, -0.5, 0.0, 0.01, 2.0, 42.0, 90.0}) {
    for (const double haze : {0.0, 1.0, 20.0}) {
      SCOPED_TRACE(::testing::Message() << "elevation " << elevation << ", haze " << haze);
      const Color sun = sunlight(elevation, haze);
      EXPECT_TRUE(is_finite(sun) && max_component(-sun) <= 0);
      const Image map = sky_map(elevation, haze);
      int faults = 0;
      for (int y = 0; y < map.height; ++y) {
        for (int x = 0; x < map.width / 2; ++x) {
          const Color color = map.at(x, y);
          faults += !is_finite(color) || max_component(-color) >= 0 || color != map.at(map.width - 1 - x, y);
        }
      }
      EXPECT_EQ(faults, 0);
    }
  }
}

}  // namespace
}  // namespace voxlume::render
