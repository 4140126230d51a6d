/// With default settings, the settled mean is within 3% of the path mode's at 64 bounces.

#include "samples/samples.hpp"
#include "sets.hpp"

namespace voxlume::testing {
namespace {

/// Fewer samples are noisier, and the bound is wider only then.
constexpr double tolerance = usual_reuse.tolerance();

void expect_level(const Image& found, const Image& truth, const std::function<bool(int, int)>& counts = {}) {
  EXPECT_NEAR(level(found, counts) / level(truth, counts), 1, tolerance);
}

class BuiltIn : public ::testing::TestWithParam<std::string>, protected Take {};
INSTANTIATE_TEST_SUITE_P(, BuiltIn, affordable_cases(samples::names()),
                         [](const auto& test) { return test.param; });

TEST_P(BuiltIn, SettlesOnTheTruthStillAndMoving) {
  scene = samples::make(GetParam());
  settings = scene.settings;
  settings.sampling = {.mode = Mode::realtime};
  resize(96, 54);
  settings.camera = renderer().camera(scene, settings);
  const Frame wanted = truth(64);
  {
    SCOPED_TRACE("still");
    expect_level(next(45), wanted.image);
  }
  SCOPED_TRACE("moving");
  renderer().forget();
  const Double3 sight = *settings.camera.target - *settings.camera.eye;
  expect_level(arrive(30, cross(sight, {0, 0.002, 0})), wanted.image);
}

struct Look {
  const char* name;
  Material (*make)(Scene&);

  friend std::ostream& operator<<(std::ostream& out, const Look& look) { return out << look.name; }
};

template <class Change>
Material glass_with(Change change) {
  Material material = glass();
  change(material);
  return material;
}

constexpr Color clay{0.8f, 0.5f, 0.3f};

constexpr Look looks[] = {
    {"matte", [](Scene&) { return Material{.color = clay, .diffuse_roughness = 0.6f}; }},
    {"plastic", [](Scene&) { return Material{.color = clay, .specular = 1}; }},
    {"metal", [](Scene&) { return Material{.color = clay, .metallic = 1, .anisotropy = 0.5f}; }},
    {"mirror", [](Scene&) { return Material{.color = clay, .roughness = 0, .metallic = 1}; }},
    {"glass", [](Scene&) { return glass(); }},
    {"rough_glass", [](Scene&) { return glass_with([](Material& m) { m.roughness = 0.3f; }); }},
    {"dispersive_glass", [](Scene&) { return glass_with([](Material& m) { m.abbe = 20; }); }},
    {"thin_glass", [](Scene&) { return glass_with([](Material& m) { m.thin = true; }); }},
    {"tinted_glass", [](Scene&) { return glass_with([](Material& m) { m.attenuation_color = clay; }); }},
    {"glowing_glass", [](Scene&) { return glass_with([](Material& m) { m.emission = clay * 0.2f; }); }},
    {"coat", [](Scene&) { return Material{.color = clay, .coat = 1}; }},
    {"sheen", [](Scene&) { return Material{.color = clay, .sheen = 1}; }},
    {"subsurface", [](Scene&) { return material_preset("subsurface"); }},
    {"leaf", [](Scene&) { return material_preset("thin_subsurface"); }},
    {"blend",
     [](Scene& scene) {
       return Material{.layers = {{scene.add(glass())},
                                  {scene.add(Material{.color = clay})},
                                  {scene.add(Material{.roughness = 0, .metallic = 1})}}};
     }},
    {"cut_out", [](Scene&) { return Material{.color = clay, .opacity = 0.5f}; }},
    {"unlit", [](Scene&) { return Material{.color = clay, .unlit = true}; }},
    {"cloud", [](Scene&) { return material_preset("cloud"); }}};

/// A box of triangles fills most of the picture's left half, and one of voxels the right.
void exhibit(Take& take, const Material& material) {
  take.place(rectangle_mesh(), {.color = {0.6f, 0.6f, 0.6f}}, at({0, -0.01, 0}, {8, 1, 8}));
  take.place(rectangle_mesh(), {.color = {0.3f, 0.5f, 0.7f}}, at({0, 1, -1.5}, {8, 2.02, 1}) * upright);
  take.place(rectangle_mesh(), lamp(white * 2), at({0, 2.5, 1}, {3, 1, 3}) * face_down);
  take.place(box_mesh(), material, at({-0.55, 0.5, 0}));
  take.place({{{0, 0, -1}, {2, 2, 1}, material}}, at({0.05, 0, 0}, grey(0.5)));
  take.settings.environment.radiance = {0.3f, 0.3f, 0.3f};
  take.look({0, 2, 3.5}, {0, 0.5, 0}, 19);
}

void expect_halves(const Image& found, const Image& truth) {
  for (const bool voxels : {false, true}) {
    SCOPED_TRACE(voxels ? "voxels" : "triangles");
    expect_level(found, truth, [&](int x, int) { return (2 * x >= truth.width) == voxels; });
  }
}

class EachMaterial : public ::testing::TestWithParam<Look>, protected Take {
 protected:
  EachMaterial() { exhibit(*this, GetParam().make(scene)); }
};
INSTANTIATE_TEST_SUITE_P(, EachMaterial, affordable_cases(looks), ::testing::PrintToStringParamName());

TEST_P(EachMaterial, SettlesOnTheTruthAndIsUnbiasedWithReuse) {
  resize(40, 20);
  expect_halves(next(40), truth(64, Denoise::builtin).image);

  resize(16, 8);
  use(all_reuse);
  const Difference difference = estimate_by(Mode::realtime, 6).against(estimate_by(Mode::path, 16));
  EXPECT_TRUE(difference.is_noise()) << difference;
}

class Settled : public TakeOnTargets {};
VOXLUME_TEST_ON_EACH_SCHEDULE(Settled);

TEST_P(Settled, TheCacheSavesRaysAndKeepsTheLight) {
  build_room(*this);
  scene.add(PointLight{{0.3, 1, 0.2}});
  settings.realtime.cache = Switch::off;
  const std::uint64_t rays = draw().rays;
  settings.realtime.cache = Switch::on;
  next(40);
  const Frame frame = draw();
  EXPECT_LT(frame.rays, rays * 3 / 4);
  expect_level(frame.image, truth(affordable(64)).image);
}

TEST_P(Settled, EveryMaterialAtOnce) {
  build_corner(*this);
  hang_panels(*this);
  settings.environment.radiance = {0.2f, 0.2f, 0.2f};
  for (std::size_t i = 0; i < std::size(looks); ++i) {
    const std::size_t column = i % 6, row = i / 6;
    const Transform spot = at({0.33 * column - 0.7, 0.35 + 0.3 * row, 1}, grey(0.26));
    if (i % 2 == 0) {
      place(box_mesh(), looks[i].make(scene), spot * at(grey(0.5)));
    } else {
      place({{{}, {1, 1, 1}, looks[i].make(scene)}}, spot);
    }
  }
  resize(36 / leniency, 24 / leniency);
  const Image wanted = truth(128, Denoise::builtin).image;
  for (const Reuse& reuse : {usual_reuse, all_reuse}) {
    SCOPED_TRACE(reuse.name);
    use(reuse);
    EXPECT_NEAR(level(arrive(20, {0.01, 0, 0})) / level(wanted), 1, reuse.tolerance());
  }
}

TEST_P(Settled, Fog) {
  build_corner(*this);
  hang_panels(*this);
  settings.fog = {.density = 0.3f};
  const Image wanted = truth(affordable(256)).image;
  for (const Reuse& reuse : {usual_reuse, all_reuse}) {
    SCOPED_TRACE(reuse.name);
    use(reuse);
    EXPECT_NEAR(level(next(affordable(48))) / level(wanted), 1, reuse.tolerance());
  }
}

/// Every point of a hollow ball sees all others alike, so the bounces are a geometric series.
TEST(SettledBall, HoldsAllItsBounces) {
  constexpr float albedo = 0.8f;
  Take take;
  take.place(Sphere{}, {.color = white * albedo});
  take.scene.add(PointLight{});
  take.look({0, 0, 0.5}, {}, 60);
  take.resize(affordable(128), affordable(96));
  EXPECT_NEAR(level(take.next(40)) / (albedo / pi / (1 - albedo)), 1, tolerance);
}

class SettledFilm : public TakeOnFastest {
 protected:
  SettledFilm() {
    build_showroom(*this);
    resize(48 / leniency, 32 / leniency);
  }
};

TEST_F(SettledFilm, InEveryProjection) {
  look({0.3, 1, 1.5}, {0, 0.3, 0}, 60);
  settings.environment.radiance = white;  // The lamps in view would otherwise be most of the mean.
  for (const Projection projection : projections) {
    SCOPED_TRACE(static_cast<int>(projection));
    settings.camera.projection = projection;
    const Image wanted = truth(32).image;
    expect_level(arrive(12, {0.01, 0, 0}), wanted);
    expect_level(next(12), wanted);
  }
}

TEST_F(SettledFilm, AtEveryScaleAndWithEveryFilter) {
  const Image wanted = truth(64).image;
  for (const auto& [scale, filter] :
       {std::pair{0.75f, Filter::box}, std::pair{0.5f, Filter::gaussian}, std::pair{0.33f, Filter::tent}}) {
    SCOPED_TRACE(scale);
    settings.sampling.scale = scale;
    settings.film.filter = filter;
    // A few samples of the lamps in view make much of one picture's mean, which wanders by 5% from seed to
    // seed.
    constexpr int seeds = 48 / leniency;
    Image moving(wanted.width, wanted.height), still = moving;
    const auto add = [](Image& sum, const Image& one) {
      for (std::size_t p = 0; p < one.pixels.size(); ++p)
        sum.pixels[p] = sum.pixels[p] + one.pixels[p] / float{seeds};
    };
    for (int i = 0; i < seeds; ++i, ++settings.sampling.seed) {
      add(moving, arrive(8, {0.01, 0, 0}));
      add(still, next(6));
    }
    expect_halves(moving, wanted);
    expect_halves(still, wanted);
  }
}

TEST_F(SettledFilm, WithFewBounces) {
  look({0.6, 0.5, 3}, {0, 1, 0}, 60);
  for (const int bounces : {0, 1, 2}) {
    SCOPED_TRACE(bounces);
    settings.sampling.bounces = bounces;
    expect_level(next(32), truth(64).image);
  }
}

TEST_F(SettledFilm, ThatIsTransparentHasThePathModesAlpha) {
  scene = {};
  place(Sphere{0.4}, {}, at({-1, 0, 0}));
  place(Sphere{0.4}, glass());
  place(Sphere{0.4}, material_preset("cloud"), at({1, 0, 0}));
  look({0, 0, 4}, {}, 22);
  resize(36, 16);
  settings.environment.radiance = white;
  settings.film.transparent = true;
  settings.realtime.denoiser = false;  // It would blur much of such small things into their rims.
  const Frame found = draw(32), wanted = truth(128);
  for (int third = 0; third < 3; ++third) {
    SCOPED_TRACE(third);
    expect_level(found.image, wanted.image, [&](int x, int) { return x / 12 == third; });
    const auto cover = [&](const Frame& frame) {
      double sum = 0;
      for (int i = 0; i < 12 * 16; ++i) sum += frame.alpha.at(third * 12 + i % 12, i / 12);
      return sum;
    };
    EXPECT_NEAR(cover(found) / cover(wanted), 1, 0.03);
  }
  EXPECT_EQ(found.alpha.at(0, 0), 0);
  EXPECT_EQ(found.image.at(0, 0), black);
  EXPECT_NEAR(found.alpha.at(6, 8), 1, 1e-5);
}

}  // namespace
}  // namespace voxlume::testing
