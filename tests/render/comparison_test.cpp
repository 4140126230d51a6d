/// Whole pictures against a naive tracer, against Mitsuba, and against each other.

#include "naive_tracer.hpp"
#include "studio.hpp"
#include "support/files.hpp"

namespace voxlume::testing {
namespace {

void expect_alike(const Estimate& a, const Estimate& b) {
  const Difference difference(a, b);
  EXPECT_TRUE(difference.is_noise()) << difference;
}

/// Balls of metal and glass in the corner of a room, under a lamp so large that both ways of finding it
/// count.
Studio still_life() {
  Studio studio;
  const Mesh sheet = rectangle_mesh();
  Material shade = lamp({3, 2.5f, 2});
  shade.color = {0.5f, 0.5f, 0.5f};
  studio.place(sheet, shade, at({0, 1.5, 0}, {2, 1, 1.6}) * face_down);
  studio.place(sheet, {.color = {0.7f, 0.7f, 0.7f}}, at({}, {4, 1, 4}));
  studio.place(sheet, {.color = {0.8f, 0.3f, 0.2f}},
               at({-1.4, 1, 0}, {1, 2, 4}) * Transform::rotate({0, 0, 1}, 90));
  studio.place(sheet, {.color = {0.4f, 0.6f, 0.8f}},
               at({0, 1, -1.2}, {4, 2, 1}) * Transform::rotate({1, 0, 0}, 90));
  studio.place(Sphere{0.5}, {.color = {0.9f, 0.7f, 0.3f}, .roughness = 0.55f, .metallic = 1},
               at({-0.6, 0.5, -0.3}));
  Material tinted = glass();
  tinted.color = {0.8f, 1, 0.9f};
  studio.place(Sphere{0.45}, tinted, at({0.5, 0.5, 0.3}));
  studio.look({0.5, 1.1, 3}, {0, 0.45, 0}, 40);
  studio.settings.film.width = 32;
  studio.settings.film.height = 24;
  studio.settings.sampling.spp = 512;
  studio.settings.sampling.bounces = 5;
  studio.settings.environment.radiance = {0.1f, 0.15f, 0.2f};
  return studio;
}

/// Every kind of shape and lamp, lopsided, with the camera at x = 0.
Studio yard(const Transform& whole) {
  Studio studio;
  const Transform turn = Transform::rotate({0, 1, 0}, 25);
  studio.place(rectangle_mesh(), {.color = {0.6f, 0.6f, 0.6f}}, whole * at({}, {8, 1, 8}));
  studio.place(rectangle_mesh(), lamp({6, 5, 4}), whole * at({-1, 3, 0}, {2, 1, 2}) * face_down);
  studio.place(box_mesh(), glass(), whole * at({1.2, 0.6, 1}) * turn);
  studio.place(Sphere{0.5}, {.color = {0.9f, 0.6f, 0.3f}, .roughness = 0.5f, .metallic = 1},
               whole * at({-1.4, 0.5, 1}));
  studio.place(Sphere{0.3}, lamp({1, 2, 4}), whole * at({1.5, 1.8, -1}));
  studio.place(Sphere{}, {.color = {0.2f, 0.7f, 0.3f}, .specular = 1},
               whole * at({0, 0.3, 1.5}, {0.5, 0.3, 0.3}));
  studio.place({{{-3, 0, -2}, {1, 3, -1}, {.color = {0.8f, 0.3f, 0.2f}}},
                {{-1, 0, -1}, {0, 1, 0}, lamp({2, 2, 1})},
                {{1, 1, -1}, {3, 2, 1}, glass(1.33f)}},
               whole * turn * at({0, 0.01, 0}, {0.6, 0.6, 0.6}));
  studio.look(whole.point({0, 2.5, 6}), whole.point({0, 0.6, 0}), 40);
  studio.settings.film.width = 32;
  studio.settings.film.height = 24;
  studio.settings.environment.radiance = {0.1f, 0.1f, 0.1f};
  return studio;
}

class Pictures : public OnEachTarget {
 protected:
  static Estimate estimate(Studio studio, int spp, bool flipped = false) {
    studio.options = target_options();
    return studio.estimate(spp, flipped);
  }
};
VOXLUME_TEST_ON_EACH_TARGET(Pictures);

TEST_P(Pictures, AgreeWithANaiveTracer) {
  const Studio studio = still_life();
  expect_alike(estimate(studio, 512), trace_naively(studio.scene, studio.settings));
}

TEST_P(Pictures, AgreeBetweenTargets) {
  // Another frame has other random numbers.
  Studio fastest = yard({});
  ++fastest.settings.sampling.frame;
  expect_alike(estimate(yard({}), 256), fastest.estimate(256));
}

TEST_P(Pictures, DoNotDependOnScaleOrDistanceFromTheOrigin) {
  const Estimate usual = estimate(yard({}), 128);
  for (const Transform& whole : {at({}, {1e-3, 1e-3, 1e-3}), at({}, {1e3, 1e3, 1e3}),
                                 at({1e5, -1e5, 1e5}, {0.01, 0.01, 0.01}), at({29e6, 64, -29e6})}) {
    SCOPED_TRACE(::testing::Message() << "scale " << whole.x.x << " at " << whole.origin.x);
    expect_alike(estimate(yard(whole), 128), usual);
  }
}

TEST_P(Pictures, OfVoxels29MillionCellsOutAreTheSame) {
  const auto world = [](Int3 c) {
    Studio studio;
    studio.place({{c + Int3{-40, -1, -40}, c + Int3{40, 0, 40}, {}},
                  {c + Int3{-3, 0, -2}, c + Int3{1, 3, -1}, {.color = {0.8f, 0.3f, 0.2f}}},
                  {c + Int3{-1, 0, -1}, c + Int3{0, 1, 0}, lamp({4, 4, 2})},
                  {c + Int3{1, 0, 0}, c + Int3{3, 2, 1}, glass()}});
    studio.look(Double3(c) + Double3{2.3, 4.1, 9}, Double3(c), 40);
    studio.settings.environment.radiance = {0.3f, 0.3f, 0.3f};
    return studio;
  };
  expect_alike(estimate(world({29'000'003, 65, -29'000'001}), 256), estimate(world({}), 256));
}

TEST_P(Pictures, OfAMirroredSceneAreMirrored) {
  expect_alike(estimate(yard(at({}, {-1, 1, 1})), 256, true), estimate(yard({}), 256));
}

TEST_P(Pictures, HaveTheSameBytesOnAnyNumberOfThreads) {
  Studio studio = yard({});
  studio.options = target_options();
  studio.settings.film = {.width = 41, .height = 19, .filter = Filter::gaussian, .exposure_ev = -3};
  studio.settings.sampling.denoise = Denoise::automatic;
  for (const std::optional<int> spp : {std::optional(21), std::optional<int>()}) {
    studio.settings.sampling.spp = spp;
    studio.options.threads = 1;
    const Frame alone = studio.render();
    ASSERT_GT(alone.samples_per_pixel, 20) << "too few for noise to have decided anything";
    for (const int threads : {2, 7}) {
      studio.options.threads = threads;
      const Frame shared = studio.render();
      EXPECT_EQ(shared.rays, alone.rays);
      EXPECT_TRUE(std::ranges::equal(std::as_bytes(std::span(shared.image.pixels)),
                                     std::as_bytes(std::span(alone.image.pixels))))
          << threads << " threads, " << shared.samples_per_pixel << " samples";
    }
  }
}

TEST(Comparison, CatchesEachFaultPutIntoTheNaiveTracer) {
  const Studio studio = still_life();
  const Estimate ours = studio.estimate(512);
  for (const Fault fault : {Fault::gain, Fault::dropped_cosine, Fault::mis_weight}) {
    const Difference difference(ours, trace_naively(studio.scene, studio.settings, fault));
    EXPECT_FALSE(difference.is_noise()) << "fault " << static_cast<int>(fault) << ", " << difference;
  }
}

TEST(Comparison, CatchesAPixelOrATileThatTheWholeHides) {
  // Each pixel's mean has a deviation of 0.1.
  const auto grey = [](int side, double error) {
    Estimate estimate(64, 64);
    for (int i = 0; i < 64 * 64; ++i) {
      const double value = 1 + (i % 64 < side && i / 64 < side ? error : 0);
      for (const double noise : {-0.1, 0.1}) estimate.add(i % 64, i / 64, Double3{0, value + noise, 0});
    }
    return estimate;
  };
  expect_alike(grey(0, 0), grey(1, 0.3));
  const Difference pixel(grey(0, 0), grey(1, 1)), tile(grey(0, 0), grey(8, 0.1));
  EXPECT_NEAR(pixel.pixel, 10 / std::sqrt(2), 0.01);
  EXPECT_NEAR(tile.tile, 8 / std::sqrt(2), 0.05);
  EXPECT_LT(std::max({pixel.tile, pixel.whole, tile.pixel, tile.whole}), 1);
  EXPECT_FALSE(pixel.is_noise());
  EXPECT_FALSE(tile.is_noise());
  EXPECT_FALSE(Difference(grey(0, 0), grey(1, std::nan(""))).is_noise());
}

/// The scenes of the Ignis renderer's evaluation, which Mitsuba rendered with 4,096 samples a pixel.
class Mitsuba : public ::testing::Test, protected Studio {
 protected:
  void SetUp() override {
    VOXLUME_NEEDS_CORPUS();
    settings.film.width = settings.film.height = 256;
    look({278, 273, -800}, {278, 273, 0}, 39.3077f);
  }

  static std::filesystem::path folder() { return corpus() / "reference/scenes/evaluation"; }
  static Image reference(const std::string& name) {
    return load_image(folder() / "references" / ("ref-" + name + "-4096.exr"));
  }

  void load(const std::string& file, const Material& material, const Transform& transform = {}) {
    for (const Object& object : scene.import(load_scene(folder() / file)))
      place(object.shape, material, transform * object.transform);
  }

  void load_cornell_box() {
    Material luminaire = lamp({18.387f, 10.9873f, 2.75357f});
    luminaire.color = {0.936461f, 0.740433f, 0.705267f};
    load("meshes/cbox_luminaire.obj", luminaire, at({0, -0.5, 0}));
    for (const std::string part : {"floor", "ceiling", "back"}) load("meshes/cbox_" + part + ".obj", plaster);
    load("meshes/cbox_greenwall.obj", {.color = {0.105421f, 0.37798f, 0.076425f}});
    load("meshes/cbox_redwall.obj", {.color = {0.570068f, 0.0430135f, 0.0443706f}});
    for (const std::string part : {"small", "large"})
      load("meshes/cbox_" + part + "box.obj", {.color = {0.45f, 0.3f, 0.9f}});
    emitters = reference("cbox-d1");
  }

  static double tile_luminance(const Image& image, int left, int top) {
    double sum = 0;
    for (int i = 0; i < 64; ++i) sum += luminance(image.at(left + i % 8, top + i / 8));
    return sum;
  }

  [[nodiscard]] bool has_lamp_edge(int left, int top) const {
    for (int i = 0; i < 64 && !emitters.pixels.empty(); ++i) {
      if (std::abs(emitters.at(left + i % 8, top + i / 8).x - emitters.at(left, top).x) > 1e-2f) return true;
    }
    return false;
  }

  /// `leniency` multiplies the tolerances, and so divides the samples by its square.
  void expect_match(const std::string& name, int bounces, int spp, int leniency = 1) {
    settings.sampling.bounces = bounces;
    settings.sampling.spp = spp / (leniency * leniency);
    const Image ours = render().image, theirs = reference(name);
    ASSERT_EQ(theirs.pixels.size(), ours.pixels.size());
    for (int c = 0; c < 3; ++c) EXPECT_NEAR(mean(ours)[c] / mean(theirs)[c], 1, 0.005 * leniency);
    for (int y = 0; y < 256; y += 8) {
      for (int x = 0; x < 256; x += 8) {
        if (has_lamp_edge(x, y)) continue;
        const double expected = tile_luminance(theirs, x, y);
        EXPECT_NEAR(tile_luminance(ours, x, y), expected, 0.03 * leniency * expected)
            << "at " << x << ", " << y;
      }
    }
  }

  Material plaster{.color = {0.885809f, 0.698859f, 0.666422f}};
  Image emitters;
};

TEST_F(Mitsuba, CornellBoxLampAlone) {
  load_cornell_box();
  expect_match("cbox-d1", 0, 64);
}

TEST_F(Mitsuba, CornellBox) {
  load_cornell_box();
  // The darkest tiles need this many samples, which would take minutes under the sanitizers.
#if defined(__SANITIZE_ADDRESS__)
  expect_match("cbox-d6", 5, 2048, 11);
#else
  expect_match("cbox-d6", 5, 2048);
#endif
}

TEST_F(Mitsuba, PlaneInUniformLight) {
  load("meshes/cbox_floor.obj", plaster);
  settings.environment.radiance = white;
  expect_match("plane-d6", 5, 16);
}

TEST_F(Mitsuba, PointLight) {
  load("../meshes/Bottom.ply", plaster);
  scene.add(PointLight{{0, 1, 0}, white});
  look({0, 0, -2}, {}, 90);
  expect_match("point", 3, 32);
}

}  // namespace
}  // namespace voxlume::testing
