/// Alpha, the shadow catcher, passes, colour tables and the denoiser.
#include "studio.hpp"

namespace voxlume::testing {
namespace {

class Films : public StudioOnEachTarget {
 protected:
  Films() { settings.environment.radiance = white; }

  [[nodiscard]] Bitmap develop(const Frame& frame) const {
    return Renderer(options).develop(frame, settings.film);
  }

  /// A black ball of radius 0.25 on a shadow catcher, seen from above.
  void catch_shadow() {
    place(Sphere{0.25}, {.color = black}, at({0, 0.25, 0}));
    look_down(2);
    settings.ground.mode = GroundMode::shadow;
  }

  /// The share of an even sky's light that the ball keeps from the ground at a pixel's centre.
  static double ball_shadow(int x, int y) {
    return std::pow(0.25 / std::hypot((x - 7.5) / 8, (y - 7.5) / 8, 0.25), 3);
  }
};

VOXLUME_TEST_ON_EACH_TARGET(Films);

TEST_P(Films, AnEquirectPictureOfAMapIsThatMap) {
  Image map(16, 8);
  for (int y = 0; y < map.height; ++y) {
    for (int x = 0; x < map.width; ++x) map.at(x, y) = Color(Int3{x, y, 1});
  }
  settings.environment = {.map = std::make_shared<Image>(map)};
  settings.film.height = 8;
  look({}, {0, 0, -1}, 30);
  settings.camera.projection = Projection::equirect;
  const Image image = render().image;
  // Blending leaves a ramp as it is, except at its ends.
  for (int y = 1; y + 1 < map.height; ++y) {
    for (int x = 1; x + 1 < map.width; ++x)
      EXPECT_LT(length(image.at(x, y) - map.at(x, y)), 0.02) << x << "," << y;
  }
}

TEST_P(Films, AlphaIsTheShareOfAPixelThatIsCovered) {
  place(rectangle_mesh(), lamp({2, 2, 2}), at({-1 + 1.0 / 32, 0, 0}, {2, 1, 4}));
  look_down(2);
  settings.film.transparent = true;
  const Frame frame = render();
  EXPECT_EQ(frame.alpha.at(7, 3), 1);
  EXPECT_NEAR(frame.alpha.at(8, 3), 0.25, 0.02);
  EXPECT_NEAR(frame.image.at(8, 3).x, 2 * frame.alpha.at(8, 3), 1e-5);
  EXPECT_EQ(frame.alpha.at(9, 3), 0);
  EXPECT_EQ(frame.image.at(9, 3), black);
}

TEST_P(Films, AFisheyesCornersAreTransparent) {
  place(Sphere{2}, lamp(white));
  look({}, {0, 0, -1}, 180);
  settings.camera.projection = Projection::fisheye;
  settings.film.transparent = settings.film.passes = true;
  const Frame frame = render();
  EXPECT_EQ(frame.alpha.at(0, 0), 0);
  EXPECT_EQ(frame.layers.id.at(0, 0), 0);
  EXPECT_EQ(frame.alpha.at(3, 8), 1);
  EXPECT_NEAR(frame.layers.depth.at(3, 8), 2, 1e-4);
}

TEST_P(Films, ABlurredWhiteCubeHasNoDarkRim) {
  place(box_mesh(), lamp(white));
  look({2, 2, 4}, {}, 30);
  settings.camera.lens = {.f_number = 0.5f, .focus_distance = 2};
  settings.film.transparent = true;
  int rim = 0;
  for (const Rgba8 pixel : develop(render()).pixels) {
    if (pixel.a == 0) continue;
    rim += pixel.a < 255 ? 1 : 0;
    EXPECT_EQ(pixel, (Rgba8{255, 255, 255, pixel.a}));
  }
  EXPECT_GT(rim, 50);
}

TEST_P(Films, WaterAboveGroundIsOpaque) {
  place({{{-2, 0, -2}, {2, 1, 2}, {}}, {{-2, 1, -2}, {2, 2, 2}, glass(1.33f)}});
  look_down(4);
  settings.film.transparent = true;
  EXPECT_EQ(std::ranges::min(render().alpha.pixels), 1);
}

TEST_P(Films, DepthAndIdHoldOnlyValuesThatExist) {
  place(rectangle_mesh(), {.color = {1, 0, 0}}, at({-1, 1, 0}, {2.06, 1, 4}));
  place(rectangle_mesh(), {.color = {0, 1, 0}}, at({}, {1.1, 1, 4}));
  look_down(3);
  settings.film.passes = true;
  const Layers layers = render().layers;
  for (int x = 0; x < 16; ++x) {
    const std::uint32_t id = x < 8 ? 1 : x < 12 ? 2 : 0;
    EXPECT_EQ(layers.id.at(x, 5), id) << x;
    EXPECT_FLOAT_EQ(layers.depth.at(x, 5), id == 0 ? INFINITY : static_cast<float>(id + 1)) << x;
  }
  EXPECT_LT(length(layers.albedo.at(8, 5) - Color{0.24f, 0.76f, 0}), 0.03);
  EXPECT_LT(length(layers.normal.at(8, 5) - Float3{0, 1, 0}), 1e-5);
  EXPECT_EQ(layers.normal.at(15, 5), Float3{});
}

TEST_P(Films, PassesAreInTheScenesOwnSpace) {
  place(box_mesh(), {}, at({100, 200, 300}, {9, 9, 2}));
  look({100, 200, 306}, {100, 200, 300}, 60);
  settings.model_up = UpAxis::z;
  settings.film.passes = true;
  const Layers layers = render().layers;
  EXPECT_NEAR(layers.depth.at(1, 1), 5, 1e-4);
  EXPECT_LT(length(layers.normal.at(1, 1) - Float3{0, 0, 1}), 1e-5);
}

TEST_P(Films, AShadowCatcherShowsTheLightThatIsKeptFromIt) {
  catch_shadow();
  settings.sampling.spp = 256;
  const Image over_background = render().image;
  settings.film.transparent = true;
  const Frame frame = render();
  double expected = 0, alpha = 0, darkness = 0;
  for (int i = 0; i < 256; ++i) {
    const int x = i % 16, y = i / 16;
    if (std::hypot(x - 7.5, y - 7.5) < 3) continue;
    expected += ball_shadow(x, y);
    alpha += frame.alpha.at(x, y);
    darkness += 1 - over_background.at(x, y).x;
    EXPECT_LT(max_component(frame.image.at(x, y)), 0.01);
  }
  EXPECT_NEAR(alpha / expected, 1, 0.05);
  EXPECT_NEAR(darkness / expected, 1, 0.05);
  EXPECT_EQ(frame.alpha.at(8, 8), 1);
}

TEST_P(Films, AShadowCatcherIsInvisibleOutsideTheShadow) {
  catch_shadow();
  settings.environment.radiance = black;
  settings.sun = {.azimuth_degrees = 90, .elevation_degrees = 30, .irradiance = white};
  settings.film.transparent = true;
  const Frame frame = render();
  // The shadow's centre is 0.25 / tan(30 degrees) from the ball, toward -X.
  EXPECT_NEAR(frame.alpha.at(4, 8), 1, 1e-5);
  for (int x = 0; x < 16; ++x) EXPECT_LT(frame.alpha.at(x, 1), 1e-5) << x;
}

TEST_P(Films, ACubeBlendsItsEntriesOverItsDomain) {
  // Affine, so that any blend gives it exactly: red takes green, green takes blue, blue takes 1 - red.
  ColorCube cube{.side = 3, .highest = {1, 2, 1}};
  for (int i = 0; i < 27; ++i) cube.entries.push_back(Color(Int3{i / 3 % 3, i / 9, 2 - i % 3}) / 2);
  settings.film.cube = std::make_shared<ColorCube>(cube);
  Frame frame{.image = Image(2, 1)};
  frame.image.pixels = {{srgb_to_linear(0.2f), srgb_to_linear(0.8f), srgb_to_linear(0.6f)}, {9, 0, 1}};
  const Bitmap bitmap = develop(frame);
  EXPECT_EQ(bitmap.at(0, 0), (Rgba8{102, 153, 204}));
  EXPECT_EQ(bitmap.at(1, 0), (Rgba8{0, 255, 0}));
}

class Denoising : public ::testing::Test, protected Studio {
 protected:
  void SetUp() override {
    if (const std::string why = open_image_denoise().passed_over; !why.empty()) GTEST_SKIP() << why;
    settings.film.width = settings.film.height = 64;
    settings.environment.radiance = white;
    settings.sampling.spp = 4;
    place(Sphere{0.25}, {.color = black}, at({0, 0.25, 0}));
    look_down(2);
  }

  /// The root mean square error of `shade(x, y)`, which should be the share of the sky that the ball hides.
  template <class Shade>
  static double error(const Shade& shade) {
    double sum = 0;
    for (int y = 0; y < 64; ++y) {
      for (int x = 0; x < 64; ++x) {
        const double away = std::hypot(x - 31.5, y - 31.5) / 32;
        if (away > 0.3) sum += std::pow(shade(x, y) - std::pow(0.25 / std::hypot(away, 0.25), 3), 2);
      }
    }
    return std::sqrt(sum) / 64;
  }
};

TEST_F(Denoising, BringsAPictureNearerTheTruth) {
  settings.ground = {.mode = GroundMode::on, .color = white};
  const Image noisy = render().image;
  settings.sampling.denoise = Denoise::oidn;
  const Frame frame = render();
  EXPECT_LT(error([&](int x, int y) { return 1 - frame.image.at(x, y).x; }),
            error([&](int x, int y) { return 1 - noisy.at(x, y).x; }) / 3);
  for (const Color pixel : frame.image.pixels) ASSERT_TRUE(is_finite(pixel) && max_component(-pixel) <= 0);
  EXPECT_TRUE(frame.layers.albedo.pixels.empty());
}

TEST_F(Denoising, LeavesTheBackgroundAndABlackPictureAsTheyAre) {
  settings.sampling.denoise = Denoise::oidn;
  EXPECT_EQ(render().image.at(5, 5), white);
  settings.environment.radiance = black;
  EXPECT_EQ(mean(render().image), Double3{});
}

TEST_F(Denoising, DoesNotDiscolourTheBorder) {
  scene = {};
  place(rectangle_mesh(), lamp({2, 0, 0}), at({}, {4, 1, 4}));
  settings.sampling.denoise = Denoise::oidn;
  for (const Color pixel : render().image.pixels) ASSERT_LT(largest_error(Double3(pixel), {2, 0, 0}), 0.1);
}

TEST_F(Denoising, LeavesUnlitSurfacesAsTheyAre) {
  scene = {};
  for (const float side : {-1.0f, 1.0f}) {
    const Color color{0.5f + side / 2, 0, 0.25f};
    place(rectangle_mesh(), {.color = color, .unlit = true}, at({side, 0, 0}, {2, 1, 4}));
  }
  const Image exact = render().image;
  settings.sampling.denoise = Denoise::oidn;
  EXPECT_EQ(render().image.pixels, exact.pixels);
}

TEST_F(Denoising, EvensOutAHalfCoveredSurface) {
  scene = {};
  place(rectangle_mesh(), {.color = {1, 0.1f, 0.1f}, .opacity = 0.5f}, at({}, {4, 1, 4}));
  settings.film.transparent = true;
  settings.sampling.spp = 16;
  const auto unevenness = [&] {
    double sum = 0;
    for (const float alpha : render().alpha.pixels) sum += std::abs(alpha - 0.5);
    return sum;
  };
  const double noisy = unevenness();
  settings.sampling.denoise = Denoise::oidn;
  EXPECT_LT(unevenness(), noisy / 4);
}

TEST_F(Denoising, CleansACaughtShadowAndKeepsSolidsOpaque) {
  settings.ground.mode = GroundMode::shadow;
  settings.film.transparent = true;
  const Raster<float> noisy = render().alpha;
  settings.sampling.denoise = Denoise::oidn;
  const Raster<float> alpha = render().alpha;
  EXPECT_LT(error([&](int x, int y) { return alpha.at(x, y); }),
            error([&](int x, int y) { return noisy.at(x, y); }) / 2);
  EXPECT_EQ(alpha.at(32, 32), 1);
}

}  // namespace
}  // namespace voxlume::testing
