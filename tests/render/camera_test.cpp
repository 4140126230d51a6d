/// Projections, the lens and the views that framing chooses, against closed forms.
#include "studio.hpp"

namespace voxlume::testing {
namespace {

using std::numbers::pi;

/// The red light of a picture: its sum, and its mean and variance in pixels from the top left.
struct Spot {
  double sum = 0, x = 0, y = 0, variance_x = 0, variance_y = 0;

  explicit Spot(const Image& image) {
    for (int row = 0; row < image.height; ++row) {
      for (int column = 0; column < image.width; ++column) {
        const double light = image.at(column, row).x;
        sum += light;
        x += light * (column + 0.5);
        y += light * (row + 0.5);
        variance_x += light * std::pow(column + 0.5, 2);
        variance_y += light * std::pow(row + 0.5, 2);
      }
    }
    x /= sum;
    y /= sum;
    variance_x = variance_x / sum - x * x;
    variance_y = variance_y / sum - y * y;
  }
};

class Cameras : public StudioOnEachTarget {
 protected:
  Cameras() {
    settings.sampling.bounces = 0;
    settings.sampling.spp = 16;
  }

  /// From the origin along -Z.
  void use(Projection projection, float fov_degrees, int width, int height) {
    look({}, {0, 0, -10}, fov_degrees);
    settings.camera.projection = projection;
    settings.film.width = width;
    settings.film.height = height;
  }

  /// Of a square lamp that faces the origin.
  Spot spot_of(Double3 center, double radius) {
    const Double3 y = normalize(-center), x = normalize(cross(y, Double3{0, 1, 0}));
    scene = {};
    place(rectangle_mesh(), lamp(white), {x * (2 * radius), y, cross(x, y) * (2 * radius), center});
    return Spot(render().image);
  }

  void expect_lamp_at(Double3 place, double x, double y) {
    const Spot spot = spot_of(place, 0.06 * length(place));
    EXPECT_NEAR(spot.x, x, 0.2) << place.x << "," << place.y << "," << place.z;
    EXPECT_NEAR(spot.y, y, 0.2) << place.x << "," << place.y << "," << place.z;
  }
};

VOXLUME_TEST_ON_EACH_TARGET(Cameras);

TEST_P(Cameras, FlatProjections) {
  use(Projection::perspective, 90, 48, 32);
  expect_lamp_at({2, 1, -4}, 24 + 16 * 2 / 4.0, 16 - 16 / 4.0);
  use(Projection::orthographic, 90, 48, 32);
  expect_lamp_at({5, -7.5, -20}, 24 + 16 * 0.5, 16 + 16 * 0.75);
}

TEST_P(Cameras, EquirectIsLongitudeAndLatitude) {
  use(Projection::equirect, 30, 64, 32);
  expect_lamp_at({0, 0, -3}, 32, 16);
  expect_lamp_at({3, 0, 0}, 48, 16);
  expect_lamp_at({-1, std::numbers::sqrt2, 1}, 8, 8);
  look({}, {1, 0, 0}, 30);
  settings.camera.projection = Projection::equirect;
  expect_lamp_at({0, -1, std::numbers::sqrt3}, 48, 16 + 32 / 6.0);
}

TEST_P(Cameras, CylindricalIsLongitudeAndHeight) {
  use(Projection::cylindrical, 90, 64, 20);
  expect_lamp_at({4, 1, 0}, 48, 10 - 10 / 4.0);
  expect_lamp_at({-3, -3, 4}, 64 * std::atan2(3, 4) / (2 * pi), 10 + 10 * 3 / 5.0);
}

TEST_P(Cameras, AFisheyeIsEquidistantAndBlankOutsideItsCircle) {
  use(Projection::fisheye, 180, 48, 36);
  expect_lamp_at({0, 1, -1}, 24, 18 - 9);
  use(Projection::fisheye, 359, 48, 64);
  expect_lamp_at({-3, -4, 0}, 24 - 0.6 * 24 * 180 / 359, 32 + 0.8 * 24 * 180 / 359);

  scene = {};
  settings.environment.radiance = white;
  for (const float fov : {1.0f, 359.0f}) {
    use(Projection::fisheye, fov, 48, 32);
    EXPECT_NEAR(Spot(render().image).sum, pi * 16 * 16, 2);
  }
}

TEST_P(Cameras, RigFacesJoinAtTheirEdges) {
  use(Projection::rig, 30, 72, 48);
  // Each lamp is half way to its face's right edge, and a quarter of the way to its top.
  const Double3 lamps[] = {{-4, 1, -2}, {2, 1, -4}, {4, 1, 2}, {-2, 1, 4}, {2, -4, -1}, {2, 4, 1}};
  for (int face = 0; face < 6; ++face) expect_lamp_at(lamps[face], face % 3 * 24 + 18, face < 3 ? 9 : 24 + 9);
  use(Projection::rig, 30, 96, 24);
  settings.camera.rig = Rig::walls;
  expect_lamp_at(lamps[3], 3 * 24 + 18, 9);
  EXPECT_EQ(spot_of(lamps[4], 0.3).sum, 0);
  settings.film.width = 120;
  settings.camera.rig = Rig::walls_and_floor;
  expect_lamp_at(lamps[4], 4 * 24 + 18, 9);
}

TEST_P(Cameras, NoRigFaceBleedsIntoTheNext) {
  use(Projection::rig, 30, 24, 16);
  settings.film.filter = Filter::gaussian;
  place(rectangle_mesh(), lamp(white), at({0, -1, 0}, {2, 1, 2}));
  const Image image = render().image;
  EXPECT_NEAR(Spot(image).sum, 8 * 8, 0.2);
  EXPECT_EQ(image.at(8, 8), white);
}

TEST_P(Cameras, ALensSpreadsAPointOverItsCircleOfConfusion) {
  settings.sampling.spp = 128;
  struct Case {
    Projection projection;
    Lens lens;
    double depth;
    double pixels_across;  ///< The aperture times |1 - depth / focus|, over a pixel's width at that depth.
  };
  const Case cases[] = {
      {Projection::perspective, {.f_number = 0.5f, .focal_length = 4}, 10, 0},
      {Projection::perspective, {.f_number = 0.5f, .focal_length = 4}, 5, 4 / (10.0 / 24)},
      {Projection::perspective, {.f_number = 0.1f, .focus_distance = 2}, 8, 6 / (16.0 / 24)},
      {Projection::orthographic, {.f_number = 0.5f, .focal_length = 4}, 20, 8 / (20.0 / 24)},
      {Projection::fisheye, {.f_number = 2, .focal_length = 4}, 5, 1 / (5 * pi / 2 / 24)},
  };
  for (const auto& [projection, lens, depth, pixels_across] : cases) {
    use(projection, 90, 24, 24);
    const Spot sharp = spot_of({0, 0, -depth}, 0.12 * depth);
    settings.camera.lens = lens;
    const Spot blurred = spot_of({0, 0, -depth}, 0.12 * depth);
    // Variances add, and a disc's is a sixteenth of its diameter squared.
    const double added = pixels_across * pixels_across / 16;
    EXPECT_NEAR((blurred.variance_x + blurred.variance_y - sharp.variance_x - sharp.variance_y) / 2, added,
                0.08 + 0.1 * added)
        << depth;
    EXPECT_NEAR(blurred.x, 12, 0.2);
    EXPECT_NEAR(blurred.y, 12, 0.2);
  }
}

class Framing : public ::testing::Test, protected Studio {
 protected:
  [[nodiscard]] Camera chosen() const { return Renderer().camera(scene, settings); }
  static Double3 sight(const Camera& camera) { return normalize(camera.target.value() - camera.eye.value()); }
};

TEST_F(Framing, IsometricAndDimetricViewsOverruleAStoredCamera) {
  place(box_mesh(), {});
  scene.cameras.push_back({"front", {.eye = Double3{0, 0, 5}, .target = Double3{}}});
  settings.camera.view = View::isometric;
  EXPECT_EQ(chosen().projection, Projection::orthographic);
  EXPECT_LT(largest_error(sight(chosen()) * sight(chosen()), Double3{1, 1, 1} / 3), 1e-6);

  settings.camera.view = View::dimetric;
  const Double3 forward = sight(chosen()), right = normalize(cross(forward, Double3{0, 1, 0}));
  EXPECT_NEAR(std::abs(cross(right, forward).x / right.x), 0.5, 1e-6);
}

TEST_F(Framing, WithoutATargetALensFocusesOnTheSurfaceBeforeIt) {
  place(box_mesh(), {}, at({}, {4, 4, 4}));
  settings.camera = {.eye = Double3{0, 0, 9}, .lens = {.f_number = 2}};
  EXPECT_NEAR(render().camera.lens.focus_distance.value(), 7, 1e-5);
}

TEST_F(Framing, APanoramaIsLevelAndStandsBeforeASolidButWithinARoom) {
  settings.camera.projection = Projection::equirect;
  settings.film.width = 32;
  place(box_mesh(), {}, at({}, {6, 3, 6}));
  scene.cameras.push_back({"far", {.eye = Double3{0, 50, 50}, .target = Double3{}}});
  const Camera outside = chosen();
  EXPECT_NEAR(sight(outside).y, 0, 1e-9);
  EXPECT_GT(length(outside.eye.value()), 3);
  EXPECT_LT(length(outside.eye.value()), 12);

  for (int i = 0; i < 12; ++i) {
    place(Sphere{0.4}, lamp(white),
          at({2.5 * std::cos(i * pi / 6), i % 2 - 0.5, 2.5 * std::sin(i * pi / 6)}));
  }
  const Double3 inside = chosen().eye.value();
  EXPECT_LT(length(inside), 2);
  for (const Projection projection : {Projection::cylindrical, Projection::rig}) {
    settings.camera = {.fov_degrees = 90, .projection = projection};
    EXPECT_EQ(chosen().eye, inside);
  }
}

TEST_F(Framing, AFisheyeStaysOutsideTheBallAroundItsSubject) {
  place(box_mesh(), {}, at({}, {1, 1, 8}));
  settings.camera = {.fov_degrees = 180, .projection = Projection::fisheye, .azimuth_degrees = 90};
  EXPECT_GT(length(chosen().eye.value()), std::hypot(1, 1, 8) / 2);
  EXPECT_LT(length(chosen().eye.value()), 8);
}

TEST_F(Framing, APanoramaTiltsOnlyTowardAGivenTarget) {
  place(box_mesh(), {});
  settings.camera = {.eye = Double3{0, 3, 4}, .projection = Projection::cylindrical};
  EXPECT_LT(largest_error(sight(chosen()), {0, 0, -1}), 1e-9);
  settings.camera.target = Double3{};
  EXPECT_LT(largest_error(sight(chosen()), {0, -0.6, -0.8}), 1e-9);
  settings.camera = {.eye = Double3{}, .projection = Projection::equirect};
  EXPECT_LT(largest_error(sight(chosen()), {0, 0, -1}), 1e-9);
}

}  // namespace
}  // namespace voxlume::testing
