/// The built-in denoiser and the render scale of `--mode path`.
#include <gmock/gmock.h>

#include "render/studio.hpp"

namespace voxlume::testing {
namespace {

using ::testing::Contains;
using ::testing::Field;

/// Under a white sky, a black ball on the ground is seen from above.
struct Ball : Studio {
  static constexpr int side = 48;

  Ball() {
    settings.film.width = settings.film.height = side;
    settings.environment.radiance = white;
    settings.ground = {.mode = GroundMode::on, .color = white};
    settings.sampling = {.spp = 4, .bounces = 1, .denoise = Denoise::builtin};
    place(Sphere{0.25}, {.color = black}, at({0, 0.25, 0}));
    look_down(2);
  }

  [[nodiscard]] Frame noisy() const {
    Studio plain = *this;
    plain.settings.sampling.denoise = Denoise::off;
    return plain.render();
  }

  /// The root mean square error of `shade(x, y)`, which should be the share of the sky that the ball hides.
  template <class Shade>
  static double error(const Shade& shade) {
    double sum = 0;
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) {
        const double away = std::hypot(x + 0.5 - side / 2.0, y + 0.5 - side / 2.0) * 2 / side;
        if (away > 0.3) sum += std::pow(shade(x, y) - std::pow(0.25 / std::hypot(away, 0.25), 3), 2);
      }
    }
    return std::sqrt(sum) / side;
  }
  static double error_of(const Frame& frame) {
    return error([&](int x, int y) { return 1 - frame.image.at(x, y).x; });
  }
};

double largest_difference(const Image& a, const Image& b) {
  double largest = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i)
    largest = std::max(largest, largest_error(Double3(a.pixels[i]), Double3(b.pixels[i])));
  return largest;
}

class Stills : public ::testing::Test, protected Ball {};

class StillsOnEachTarget : public OnEachTarget, protected Ball {
 protected:
  StillsOnEachTarget() { options = target_options(); }
};

TEST_P(StillsOnEachTarget, HalvesTheErrorAndKeepsTheMean) {
  for (const int spp : {1, 4, 16}) {
    settings.sampling.spp = spp;
    const Frame before = noisy(), after = render();
    EXPECT_LT(error_of(after), error_of(before) / 2) << spp;
    EXPECT_NEAR(mean(after.image).x / mean(before.image).x, 1, 0.005) << spp;
  }
}
VOXLUME_TEST_ON_EACH_TARGET(StillsOnEachTarget);

TEST_F(Stills, Converges) {
  for (const int spp : {64, 1024}) {
    settings.sampling.spp = spp;
    EXPECT_LT(error_of(render()), error_of(noisy())) << spp;
  }
}

TEST_F(Stills, KeepsTheEdgesOfAlbedoAtOneSample) {
  // A tile's edge lies between two pixels, and the ball hides little of the sky from there.
  place(rectangle_mesh(), {.color = {0.2f, 0.2f, 0.2f}}, at({1, 0.001, 0}, {0.5, 1, 4}));
  settings.sampling.spp = 1;
  const Image image = render().image;
  for (int y = 0; y < side; ++y) EXPECT_NEAR(image.at(42, y).x / image.at(41, y).x, 0.2, 0.03) << y;
}

TEST_F(Stills, LeavesEmittersAndTheBackgroundAsTheyAre) {
  settings.ground.mode = GroundMode::off;
  settings.film.filter = Filter::gaussian;
  place(Sphere{0.2}, lamp({50, 20, 5}), at({0.6, 0, 0.1}));
  for (const int spp : {1, 4, 16}) {
    settings.sampling.spp = spp;
    EXPECT_LT(largest_difference(render().image, noisy().image), 0.02) << spp;
  }
  // The guides now have fewer samples than the picture, and miss a little of the lamp's edge.
  settings.sampling.spp = 64;
  const Image before = noisy().image, after = render().image;
  EXPECT_LT(largest_difference(after, before), 50 * 0.03);
  for (std::size_t i = 0; i < before.pixels.size(); ++i) {
    if (before.pixels[i] != white) continue;
    ASSERT_LT(largest_error(Double3(after.pixels[i]), {1, 1, 1}), 1.0 / 255);
  }
}

TEST_F(Stills, KeepsAMirroredEdgeOfColourAlone) {
  scene = {};
  settings.ground.mode = GroundMode::off;
  place(rectangle_mesh(), {.color = white, .roughness = 0, .metallic = 1}, at({}, {4, 1, 4}));
  // They have the same luminance.
  place(rectangle_mesh(), lamp({0.7152f, 0, 0}), at({-1, 3, 0}, {2, 1, 4}) * face_down);
  place(rectangle_mesh(), lamp({0, 0.2126f, 0}), at({1, 3, 0}, {2, 1, 4}) * face_down);
  const Image image = render().image;
  EXPECT_LT(largest_error(Double3(image.at(23, 9)), {0.7152, 0, 0}), 0.01);
  EXPECT_LT(largest_error(Double3(image.at(24, 9)), {0, 0.2126, 0}), 0.01);
}

TEST_F(Stills, CleansFogInFrontOfTheBackground) {
  scene = {};
  settings.ground.mode = GroundMode::off;
  settings.fog = {.density = 1, .color = white / 2, .height = 1};
  // Every pixel sees the same.
  const auto unevenness = [](const Frame& frame) {
    return largest_difference(frame.image, Image(side, side, Color(mean(frame.image))));
  };
  EXPECT_LT(unevenness(render()), unevenness(noisy()) / 2);
}

TEST_F(Stills, KeepsAlphaAndColoursOnlyWhatItCovers) {
  settings.ground.mode = GroundMode::off;
  settings.film.transparent = true;
  place(rectangle_mesh(), {.color = white}, Transform::scale({1.1, 1, 1.1}));
  const Frame frame = render();
  EXPECT_EQ(frame.alpha.pixels, noisy().alpha.pixels);
  for (std::size_t i = 0; i < frame.alpha.pixels.size(); ++i)
    ASSERT_LE(frame.image.pixels[i].x, 1.2f * frame.alpha.pixels[i]);
}

TEST_F(Stills, CleansACaughtShadow) {
  settings.ground.mode = GroundMode::shadow;
  EXPECT_LT(error_of(render()), error_of(noisy()) / 2);
  settings.film.transparent = true;
  const Raster<float> before = noisy().alpha, after = render().alpha;
  EXPECT_LT(error([&](int x, int y) { return after.at(x, y); }),
            error([&](int x, int y) { return before.at(x, y); }) / 2);
  EXPECT_EQ(after.at(side / 2, side / 2), 1);
}

TEST_F(Stills, DoesNotDependOnTheThreads) {
  settings.sampling.spp.reset();
  options.threads = 1;
  const Image alone = render().image;
  options.threads = 3;
  EXPECT_EQ(render().image.pixels, alone.pixels);
}

TEST_F(Stills, IsTheDefaultForPanoramasAndUnderATimeLimit) {
  settings.sampling.denoise = Denoise::automatic;
  settings.sampling.time_limit_seconds = 100;
  EXPECT_THAT(render().passes, Contains(Field(&PassTime::name, "denoise")));
  settings.sampling.time_limit_seconds.reset();
  settings.camera.projection = Projection::equirect;
  EXPECT_THAT(render().passes, Contains(Field(&PassTime::name, "denoise")));
}

TEST_F(Stills, ScalesUpThePictureAndTracesLayersInFull) {
  settings.film.passes = true;
  settings.sampling.spp = 16;
  const Frame full = render();
  settings.sampling.scale = 0.5f;
  const Frame half = render();
  ASSERT_EQ(half.image.pixels.size(), full.image.pixels.size());
  EXPECT_LT(error_of(half), 0.02);
  EXPECT_LT(half.rays, full.rays / 3);
  EXPECT_EQ(half.layers.id.pixels, full.layers.id.pixels);
  EXPECT_EQ(half.layers.normal.pixels, full.layers.normal.pixels);

  settings.ground.mode = GroundMode::off;
  settings.film.transparent = true;
  const Raster<float> alpha = render().alpha;
  EXPECT_NEAR(alpha.at(side / 2, side / 2), 1, 1e-5);
  EXPECT_EQ(alpha.at(side - 1, side - 1), 0);
}

}  // namespace
}  // namespace voxlume::testing
