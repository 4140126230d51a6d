/// The effects, against the optics that they stand for.
#include <numbers>

#include "bench.hpp"
#include "render/camera.hpp"

namespace voxlume::testing {
namespace {

using std::numbers::pi;

/// Of one channel: its sum, its centre, and its variance about that along each axis.
struct Spot {
  double light = 0, x = 0, y = 0, across = 0, down = 0;

  explicit Spot(const Image& image, float Color::* channel = &Color::x) {
    for (int row = 0; row < image.height; ++row) {
      for (int column = 0; column < image.width; ++column) {
        const double value = image.at(column, row).*channel, u = column + 0.5, v = row + 0.5;
        light += value;
        x += value * u;
        y += value * v;
        across += value * u * u;
        down += value * v * v;
      }
    }
    x /= light;
    y /= light;
    across = across / light - x * x;
    down = down / light - y * y;
  }
};

Painter dot_at(int column, int row) {
  return [=](int x, int y) { return gray(x == column && y == row ? 1 : 0); };
}

Painter even(double value) {
  return [=](int, int) { return gray(value); };
}

/// The share of a disc that lies beyond a line, which is `offset` radii from its centre.
double disc_beyond(double offset) {
  const double d = std::clamp(offset, -1.0, 1.0);
  return (std::acos(d) - d * std::sqrt(1 - d * d)) / pi;
}

class Effect : public Bench {
 protected:
  /// An orthographic lens, focused at 100, whose circles grow by a pixel for each unit of depth.
  void take_simple_lens() {
    camera = {.direction = {.at_corner = {0, 0, 1}},
              .has_lens = true,
              .lens_radius = 100,
              .lens_slope = 1,
              .pixel_width = 1};
  }
};
VOXLUME_TEST_ON_EACH_TARGET(Effect);

TEST_P(Effect, AllLeaveAnEvenPictureAsItIs) {
  take_simple_lens();
  settings.film.effects = {.bloom = 0.5f, .aberration = 0.1f, .shutter = 1};
  for (const auto& size : {std::pair{37, 21}, {1, 1}, {64, 2}}) {
    std::tie(width, height) = size;
    supply("color", 4, even(3));
    supply("depth", 1, [](int x, int y) { return gray(x % 11 == 10 ? 1e30 : 70 + (x * 7 + y * 13) % 60); });
    supply("motion", 2,
           [](int x, int y) { return Color(Double3{x * 9.0 - 150, y == 5 ? NAN : y * 3.0, 0}); });
    EXPECT_LT(distance(draw(), even(3)), 1e-4);
    for (const float alpha : frame.alpha.pixels) ASSERT_NEAR(alpha, 1, 1e-4);
  }
}

TEST_P(Effect, APointOutOfFocusBecomesAnEvenDiscWithTheSameLight) {
  take_simple_lens();
  for (const double radius : {0.0, 2.0, -5.0, 10.0, -18.0, 36.0}) {
    SCOPED_TRACE(radius);
    const int middle = 2 * static_cast<int>(std::abs(radius)) + 4;
    width = height = 2 * middle + 1;
    supply("color", 4, dot_at(middle, middle));
    supply("depth", 1, even(100 + radius));
    const Image image = draw();
    const Spot spot(image);
    EXPECT_NEAR(spot.light, 1, 0.02);
    EXPECT_NEAR(spot.x, middle + 0.5, 1e-3);
    EXPECT_NEAR(2 * std::sqrt(std::abs(spot.across)), std::abs(radius),
                radius == 0 ? 1e-3 : 0.2 + 0.04 * std::abs(radius));
    EXPECT_NEAR(spot.down, spot.across, 1e-3);
    EXPECT_NEAR(image.at(middle, middle).x * std::max(pi * radius * radius, 1.0), 1, 0.06);
  }
}

TEST_P(Effect, ABlurredBackgroundAndASharpThingStayOutOfEachOther) {
  take_simple_lens();
  const auto is_thing = [](int x, int y) { return x < 9 || (x == 25 && y == 10); };
  const Painter scene = [&](int x, int y) { return gray(is_thing(x, y) ? 100 : 1); };
  for (const double background : {104.0, 115.0, 140.0}) {
    supply("color", 4, scene);
    supply("depth", 1, [&](int x, int y) { return gray(is_thing(x, y) ? 100 : background); });
    EXPECT_LT(distance(draw(), scene), 1e-3) << background;
  }
}

TEST_P(Effect, ABlurredEdgeCoversWhatIsBehindItAsItCoversTheLens) {
  take_simple_lens();
  width = 96, height = 80;
  for (const double radius : {3.0, 12.0, 36.0}) {
    supply("color", 4, [](int x, int) { return gray(x < 47 ? 1 : 0); });
    supply("depth", 1, [&](int x, int) { return gray(x < 47 ? 100 - radius : 100); });
    const Image image = draw();
    for (int x = 0; x < width; ++x)
      ASSERT_NEAR(image.at(x, 40).x, disc_beyond((x + 0.5 - 47) / radius), 0.03) << radius << " at " << x;
  }
}

TEST_P(Effect, TheBlurIsAsWideAsThatOfTracingTheLens) {
  width = 48, height = 32;
  Scene scene;
  scene.add(Object{Sphere{0.25f}, scene.add(Material{.color = {}, .emission = {1, 1, 1}}),
                   Transform::translate({1, 0, -4})});
  settings = {.camera = {.eye = Double3{}, .target = Double3{0, 0, -1}, .fov_degrees = 60},
              .film = {.width = width, .height = height, .filter = Filter::box},
              .sampling = {.spp = 128, .bounces = 0, .denoise = Denoise::off},
              .environment = {.radiance = Color{}},
              .ground = {.mode = GroundMode::off}};
  Renderer renderer(target_options());
  const Image sharp = renderer.render(scene, settings).image;
  for (const float focus : {2.0f, 16.0f}) {
    settings.camera.lens = {.f_number = 1, .focus_distance = focus, .focal_length = 1.5f};
    const Spot traced(renderer.render(scene, settings).image);
    camera = render::to_layout(settings.camera, settings.film, {});
    supply("color", 4, [&](int x, int y) { return sharp.at(x, y); });
    const double pixel = 2 * std::tan(pi / 6) / height;
    supply("depth", 1, [&](int x, int y) {
      return gray(3.95 * length(Double3{(x - 23.5) * pixel, (y - 15.5) * pixel, 1}));
    });
    const Spot blurred(draw());
    EXPECT_GT(traced.down, 3 * Spot(sharp).down);
    EXPECT_NEAR(std::sqrt(blurred.down / traced.down), 1, 0.05) << focus;
    EXPECT_NEAR(blurred.light / traced.light, 1, 0.05) << focus;
  }
}

TEST_P(Effect, AMovingPointBecomesALineAsLongAsItsWayWhileTheShutterIsOpen) {
  settings.film.effects.shutter = 0.5f;
  width = height = 90;
  supply("depth", 1, even(1));
  for (const Color way : {Color{0, 0, 0}, {24, 0, 0}, {-14, 42, 0}, {80, -80, 0}}) {
    supply("color", 4, dot_at(45, 44));
    supply("motion", 2, [&](int, int) { return way; });
    const Spot spot(draw());
    EXPECT_NEAR(spot.light, 1, 1e-4);
    EXPECT_NEAR(spot.y, 44.5, 1e-3);
    EXPECT_NEAR(std::sqrt(12 * std::abs(spot.across)), std::abs(way.x) / 2, 0.4);
    EXPECT_NEAR(std::sqrt(12 * std::abs(spot.down)), std::abs(way.y) / 2, 0.4);
  }
}

TEST_P(Effect, AMovingThingCoversAStillOneForItsShareOfTheTimeUnlessItIsBehind) {
  settings.film.effects.shutter = 1;
  width = 120, height = 3;
  const Painter scene = [](int x, int) { return gray(x < 62 ? 1 : 0); };
  supply("motion", 2, [](int x, int) { return Color{x < 62 ? 50.0f : 0, 0, 0}; });
  for (const bool in_front : {true, false}) {
    supply("color", 4, scene);
    supply("depth", 1, [&](int x, int) { return gray((x < 62) == in_front ? 1 : 2); });
    const Painter swept = [](int x, int) { return gray(std::clamp(0.5 - (x + 0.5 - 62) / 50, 0.0, 1.0)); };
    EXPECT_LT(distance(draw(), in_front ? swept : scene), 1e-3);
  }
}

TEST_P(Effect, BloomSpreadsItsShareOfTheLightAndLosesNone) {
  settings.film.effects.bloom = 0.3f;
  for (const int side : {64, 91}) {
    width = height = side;
    supply("color", 4, dot_at(33, 30));
    const Image image = draw();
    const Spot spot(image);
    EXPECT_NEAR(spot.light, 1, side == 64 ? 1e-5 : 1e-3);
    EXPECT_NEAR(spot.x, 33.5, 0.01);
    EXPECT_NEAR(spot.y, 30.5, 0.01);
    EXPECT_NEAR(image.at(33, 30).x, 0.7, 0.02);
    EXPECT_GT(image.at(45, 30).x, 0);
    for (int x = 34; x < side; ++x) ASSERT_LE(image.at(x, 30).x, image.at(x - 1, 30).x) << x;
  }
}

TEST_P(Effect, RedAndBluePartInProportionToTheDistanceFromTheMiddle) {
  settings.film.effects.aberration = 0.05f;
  width = 80, height = 60;
  // Four fifths of the way to a corner, where they part by 3 pixels.
  supply("color", 4, [](int x, int y) {
    return gray(std::exp(-(std::pow(x + 0.5 - 72, 2) + std::pow(y + 0.5 - 6, 2)) / 3));
  });
  const Image image = draw();
  const Spot red(image, &Color::x), green(image, &Color::y), blue(image, &Color::z);
  EXPECT_NEAR(red.x - blue.x, 2.4 * 0.8, 0.03);
  EXPECT_NEAR(red.y - blue.y, -2.4 * 0.6, 0.03);
  EXPECT_NEAR(green.x, 72, 1e-3);
}

TEST_P(Effect, GrainHasItsDeviationAtMiddleGreyAndIsNewInEachFrame) {
  settings.film = {.tonemap = ToneMap::none, .effects = {.grain = 0.05f}};
  width = 99, height = 101;
  supply("color", 4, [](int, int) { return Color{0.21404f, 0, 1}; });  // Red is 0.5 when encoded.
  std::array<Bitmap, 2> frames;
  for (int i = 0; i < 2; ++i) {
    runner->begin({}, settings, camera, i);
    runner->show(buffers["color"], settings.film, frames[i]);
  }
  double mean = 0, variance = 0, with_next_frame = 0, with_next_pixel = 0;
  const int count = width * (height - 1);
  for (int i = 0; i < count; ++i) {
    const auto noise = [&](int which, int pixel) {
      return (frames[which].pixels[pixel].r / 255.0 - 0.5) / 0.05;
    };
    mean += noise(0, i) / count;
    variance += noise(0, i) * noise(0, i) / count;
    with_next_frame += noise(0, i) * noise(1, i) / count;
    with_next_pixel += noise(0, i) * (noise(0, i + 1) + noise(0, i + width)) / 2 / count;
    ASSERT_EQ(frames[0].pixels[i].g, 0);
    ASSERT_EQ(frames[0].pixels[i].b, 255);
  }
  EXPECT_NEAR(variance, 1, 0.05);
  for (const double none : {mean, with_next_frame, with_next_pixel}) EXPECT_NEAR(none, 0, 0.04);
}

TEST_P(Effect, GrainIsTheSameWhenAPictureIsDevelopedInStrips) {
  settings.film.effects.grain = 0.1f;
  width = 2, height = 9000;
  supply("color", 4, even(0.2));
  Bitmap whole;
  runner->show(buffers["color"], settings.film, whole);
  EXPECT_TRUE(Renderer(target_options()).develop(Image(width, height, gray(0.2)), settings.film).pixels ==
              whole.pixels);
}

TEST_P(Effect, GradingFollowsEachNewCubeAndBlendsWithinATetrahedron) {
  const auto linear = [](double v) { return std::pow((v + 0.055) / 1.055, 2.4); };
  const auto encoded = [](int x, int y) {
    return Double3{0.1 + x % 6 * 0.16, 0.1 + y % 6 * 0.16, 0.1 + x % 7 * 0.08};
  };
  supply("color", 4, [&](int x, int y) {
    const Double3 c = encoded(x, y);
    return Color(Double3{linear(c.x), linear(c.y), linear(c.z)});
  });
  // These are linear on each tetrahedron, but not on a whole cell.
  const std::array<Double3 (*)(Double3), 2> looks{
      [](Double3 c) { return Double3{std::min({c.x, c.y, c.z}), max_component(c), std::abs(c.x - c.z)}; },
      [](Double3 c) { return Double3{std::max(c.y, c.z), 1 - c.x, std::min(c.x, c.y)}; }};
  for (const auto look : looks) {
    ColorCube cube{.side = 3};
    for (int i = 0; i < 27; ++i) cube.entries.emplace_back(look(Double3(Int3{i % 3, i / 3 % 3, i / 9}) / 2));
    Bitmap bitmap;
    runner->show(buffers["color"], {.tonemap = ToneMap::none, .cube = std::make_shared<ColorCube>(cube)},
                 bitmap);
    const Image bytes = painted(width, height, [&](int x, int y) {
      const Rgba8 pixel = bitmap.at(x, y);
      return Color(Int3{pixel.r, pixel.g, pixel.b});
    });
    EXPECT_LT(distance(bytes, [&](int x, int y) { return Color(look(encoded(x, y)) * 255); }), 0.51);
  }
}

}  // namespace
}  // namespace voxlume::testing
