/// A studio for pictures whose every pixel is known.
#pragma once

#include <gmock/gmock.h>

#include "studio.hpp"
#include "support/effort.hpp"

namespace voxlume::testing {

using std::numbers::pi;

constexpr Double3 grey(double value) { return {value, value, value}; }

inline double decode(int byte) {
  const double v = byte / 255.0;
  return v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4);
}
inline Double3 decode(Rgba8 p) { return {decode(p.r), decode(p.g), decode(p.b)}; }

/// Lambert's formula for `rectangle_mesh()`, with radiance 1, above the point (x, 0, z) of a floor.
inline double irradiance_from(const Transform& place, double x, double z) {
  const Double3 corners[] = {{-0.5, 0, -0.5}, {0.5, 0, -0.5}, {0.5, 0, 0.5}, {-0.5, 0, 0.5}};
  double sum = 0;
  for (int i = 0; i < 4; ++i) {
    const Double3 a = normalize(place.point(corners[i]) - Double3{x, 0, z});
    const Double3 b = normalize(place.point(corners[(i + 1) % 4]) - Double3{x, 0, z});
    sum += std::acos(dot(a, b)) * normalize(cross(a, b)).y;
  }
  return std::abs(sum) / 2;
}

inline double irradiance_from_point(Double3 p, double x, double z) {
  return p.y / std::pow(length(p - Double3{x, 0, z}), 3);
}

class ClosedForm : public StudioOnEachTarget {
 protected:
  static constexpr Transform across_view{.x = {2, 0, 0}, .z = {0, 0, 2}};

  void start_again() { scene = {}; }

  /// Of the picture that `look_down` takes. The tolerances are shares of the expected mean.
  void expect_picture(const std::function<Double3(double x, double z)>& expected, double pixel_tolerance,
                      double mean_tolerance = 0.005) {
    const Image image = render().image;
    Image wanted(image.width, image.height);
    constexpr int side = 4;
    for (int y = 0; y < image.height * side; ++y) {
      for (int x = 0; x < image.width * side; ++x) {
        const Double3 value =
            expected((2 * x + 1.0) / (image.width * side) - 1, (2 * y + 1.0) / (image.height * side) - 1);
        wanted.at(x / side, y / side) = wanted.at(x / side, y / side) + Color(value / (side * side));
      }
    }
    const double level = max_component(mean(wanted));
    EXPECT_LE(largest_error(mean(image), mean(wanted)), mean_tolerance * level)
        << mean(image).x << " for " << mean(wanted).x;
    // About one direction in a million rounds onto the horizon, so one pixel may lack one sample.
    int strays = 0;
    for (std::size_t i = 0; i < image.pixels.size(); ++i) {
      const double error = largest_error(Double3(image.pixels[i]), Double3(wanted.pixels[i]));
      const double sample = max_component(Double3(wanted.pixels[i])) / *settings.sampling.spp;
      if (error > pixel_tolerance * level) ++strays;
      ASSERT_LE(error, pixel_tolerance * level + (strays <= 1 ? sample : 0))
          << image.pixels[i].x << " for " << wanted.pixels[i].x << " at " << i % image.width << ", "
          << i / image.width;
    }
  }
  void expect_flat(double value, double pixel_tolerance, double mean_tolerance = 0.005) {
    expect_picture([&](double, double) { return grey(value); }, pixel_tolerance, mean_tolerance);
  }
  void expect_mean(double value, double tolerance = 0.005) {
    const Double3 found = mean(render().image);
    EXPECT_LE(largest_error(found, grey(value)), tolerance * value) << found.x << " for " << value;
  }

  /// The mean of the whole view, from about this many samples.
  Double3 mean_of(int samples) {
    settings.film.width = settings.film.height = 2;
    settings.sampling.spp = affordable(samples) / 4;
    return mean(render().image);
  }
  /// The tolerance is a share of the brightest channel.
  void expect_color(Double3 wanted, int samples = 4096, double tolerance = 0.005) {
    const Double3 found = mean_of(samples);
    EXPECT_LE(largest_error(found, wanted), leniency * tolerance * max_component(wanted))
        << found.x << " " << found.y << " " << found.z << " for " << wanted.x << " " << wanted.y << " "
        << wanted.z;
  }

  Texture plain_texture(Rgba8 texel) { return {.bitmap = scene.add(Bitmap(1, 1, texel))}; }

  /// A floor of albedo 0.5, seen from so low that nothing above it is in view.
  void lay_floor() {
    place(rectangle_mesh(), {.color = {0.5f, 0.5f, 0.5f}}, across_view);
    look_down(1e-3);
  }
  void expect_floor_lit_by(const std::function<double(double x, double z)>& irradiance,
                           double pixel_tolerance) {
    expect_picture([&](double x, double z) { return grey(0.5 / pi * irradiance(x, z)); }, pixel_tolerance);
  }
  void raise_sun(float azimuth, float elevation, float diameter = 0.05f) {
    settings.sun = {.azimuth_degrees = azimuth,
                    .elevation_degrees = elevation,
                    .diameter_degrees = diameter,
                    .irradiance = white};
  }

  /// The left half is transparent and black, and the right half opaque and white.
  Texture half_there() {
    Bitmap bitmap(2, 1, {255, 255, 255, 255});
    bitmap.at(0, 0) = {0, 0, 0, 0};
    return {.bitmap = scene.add(bitmap), .nearest = true};
  }
};

}  // namespace voxlume::testing
