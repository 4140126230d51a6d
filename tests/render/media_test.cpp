/// Light inside things: solid glass, clouds, fog and subsurface scattering.
#include "closed_form.hpp"
#include "support/optics.hpp"

namespace voxlume::testing {
namespace {

/// Level slabs, far wider than the view, over a lamp at a height of 0.
class Slabs : public ClosedForm {
 protected:
  void start(bool voxels) {
    start_again();
    of_voxels = voxels;
    place(rectangle_mesh(), lamp(white), at({}, {60, 1, 60}));
    look_down(9);
    settings.sampling.bounces = 64;
  }
  void add(int bottom, int top, const Material& material) { add(bottom, top, scene.add(material)); }
  void add(int bottom, int top, Id<Material> material) {
    VoxelGrid grid{};
    grid.block_types = {{material}};
    grid.fill({-12, bottom, -12}, {12, top, 12}, [](Int3) { return Voxel::block(0); });
    scene.add(of_voxels ? Object{scene.add(grid)}
                        : Object{scene.add(box_mesh()), material,
                                 at({0, (bottom + top) / 2.0, 0}, {24, 1.0 * top - bottom, 24})});
  }
  /// From `eye`, this far from straight down.
  void look_aslant(Double3 eye, double degrees) {
    look(eye, eye + Double3{std::sin(radians(degrees)), -std::cos(radians(degrees)), 0}, 0.01f);
  }

  /// What Stokes's pile of plates passes head on, from air through these indices to air: the odds of
  /// reflection add up.
  static Double3 pile(std::vector<double> indices) {
    indices.push_back(1);
    double odds = 0;
    for (double last = 1; const double index : indices)
      odds += 1 / (1 / fresnel(1, index / std::exchange(last, index)) - 1);
    return grey(1 / (1 + odds));
  }

  static Material ink(Color left, float ior = 1, int priority = 0) {
    return {.color = white,
            .roughness = 0,
            .transmission = 1,
            .ior = ior,
            .attenuation_color = left,
            .priority = priority};
  }

  bool of_voxels = false;
};
VOXLUME_TEST_ON_EACH_TARGET(Slabs);

Double3 power(Double3 c, double exponent) {
  return {std::pow(c.x, exponent), std::pow(c.y, exponent), std::pow(c.z, exponent)};
}

TEST_P(Slabs, AbsorbByBeersLawAlongTheBentRay) {
  for (const bool voxels : {false, true}) {
    for (const float ior : {1.0f, 1.5f}) {
      SCOPED_TRACE(::testing::Message() << "voxels " << voxels << ", index " << ior);
      start(voxels);
      Material material = ink({0.9f, 0.5f, 0}, ior);
      material.attenuation_distance = 4;
      add(1, 3, material);
      look_aslant({-3, 4, 0.3}, 60);
      const Double3 once = power({0.9, 0.5, 0}, 2 / std::sqrt(1 - 0.75 / (ior * ior)) / 4);
      const double r = fresnel(0.5, ior);
      expect_color(once * power(grey(1) - once * once * r * r, -1) * (1 - r) * (1 - r), 8192);
    }
  }
}

TEST_P(Slabs, AThinSheetHasTwoFacesAndTintsOnce) {
  start(false);
  place(rectangle_mesh(), {.color = {1, 0.5f, 0}, .roughness = 0, .transmission = 1, .thin = true},
        at({0, 1, 0}, {40, 1, 40}));
  look_aslant({-3, 2, 0.3}, 70);
  const double r = fresnel(std::cos(radians(70)), 1.5);
  expect_color(Double3{1, 0.5, 0} * (1 - r) / (1 + r));
}

TEST_P(Slabs, WhereTheyOverlapTheHigherPriorityIsThere) {
  for (const bool voxels : {false, true}) {
    for (const bool upper_wins : {false, true}) {
      SCOPED_TRACE(::testing::Message() << "voxels " << voxels << ", the upper wins " << upper_wins);
      start(voxels);
      add(1, 4, ink({0.5f, 1, 1}, 1, 5));
      add(3, 6, ink({1, 0.5f, 1}, 1, upper_wins ? 100 : 4));
      expect_color(upper_wins ? Double3{0.25, 0.125, 1} : Double3{0.125, 0.25, 1}, 64, 1e-3);
    }
    // Of equals the inner is there, and one that is outranked is not there at all.
    start(voxels);
    add(1, 8, ink(white, 1.33f, 1));
    add(2, 5, ink(white, 2.4f, 1));
    add(3, 4, ink(white, 1, 1));
    add(6, 7, ink(black, 5));
    expect_color(pile({1.33, 2.4, 1, 2.4, 1.33}), 16384, 0.015);
  }
}

TEST_P(Slabs, GlassInWaterHasNoAirAroundIt) {
  for (const bool voxels : {false, true}) {
    for (const int water_level : {3, 4}) {
      SCOPED_TRACE(::testing::Message()
                   << "voxels " << voxels << (water_level == 3 ? ", touching" : ", overlapping"));
      start(voxels);
      add(1, water_level, ink(white, 1.33f));
      add(3, 5, glass());
      expect_color(pile({1.5, 1.33}), 8192);
    }
    start(voxels);
    const Id<Material> same = scene.add(glass(2));
    add(1, 4, same);
    add(3, 5, same);
    expect_color(pile({2}), 8192, 0.015);
  }
}

TEST_P(Slabs, HaveNoAirBetweenThemAndAnotherKindOfShape) {
  for (const bool voxels : {false, true}) {
    SCOPED_TRACE(voxels ? "voxels on a mesh" : "a mesh on voxels");
    start(!voxels);
    add(1, 3, glass(1.33f));
    of_voxels = voxels;
    add(3, 5, glass());
    expect_color(pile({1.5, 1.33}), 8192);
    // On the lamp itself, only the upper face is left.
    start(voxels);
    add(0, 2, glass());
    expect_color(grey(0.96), 2048);
  }
}

TEST_P(Slabs, DoNotHideTheGroundThatTheyStandOn) {
  settings.environment.radiance = white;
  settings.ground = {.mode = GroundMode::on, .color = black};
  for (const bool voxels : {false, true}) {
    start(voxels);
    start_again();
    add(0, 2, glass());
    EXPECT_LT(mean_of(1024).x, 0.12) << "voxels " << voxels;
  }
}

TEST_P(Slabs, OfVoxelsMeetAMeshInTheMiddleOfTheirGridThatReachesALittleIntoThem) {
  for (const int depth : {2, 3, 9}) {
    start(true);
    place({{{-4, 0, -4}, {4, 2, 4}, glass()}, {{7, -depth, 0}, {8, 0, 1}, {}}}, at({0, -0.001, 0}));
    expect_color(grey(0.96), 2048);
  }
}

TEST_P(Slabs, KeepTheirInsideWhenMirroredOrInstanced) {
  Mesh box = box_mesh();
  box.triangles.resize(5000);  // Collapsed ones, which make it worth instancing.
  for (const int copies : {1, 2}) {
    start(false);
    const Id<Mesh> mesh = scene.add(box);
    const Id<Material> material = scene.add(ink({1, 0.5f, 0.25f}));
    for (int i = 0; i < copies; ++i) scene.add(Object{mesh, material, at({0, 2.0 + 3 * i, 0}, {-9, 1, 9})});
    expect_color(power({1, 0.5, 0.25}, copies), 64, 1e-3);
  }
}

TEST_P(Slabs, ACameraInsideOneSeesThroughItsMedium) {
  for (const bool voxels : {false, true}) {
    start(voxels);
    add(1, 5, ink({1, 0.5f, 0.25f}, 1.33f));
    place(rectangle_mesh(), {.color = black}, at({0, 4, 0}, {39, 1, 39}));
    look_aslant({0.2, 3, 0.3}, 45);
    expect_color(power({1, 0.5, 0.25}, 2 * std::sqrt(2)) * (1 - fresnel(std::sqrt(0.5), 1 / 1.33)));
    look_aslant({0.2, 3, 0.3}, 50);
    EXPECT_LT(mean_of(256).x, 1e-3) << "beyond the critical angle";
  }
  start_again();
  settings.environment.radiance = white;
  place(Sphere{2}, ink({1, 0.5f, 0.25f}));
  look_aslant({}, 20);
  expect_color({1, 0.25, 0.0625}, 64, 1e-3);
}

TEST_P(Slabs, DispersionBendsEachColourAsItsAbbeNumberSays) {
  // A bed in the glass whose brightness tells where a ray lands.
  const auto seen = [&](bool ramp) {
    start(false);
    Material flint = glass(1.6f);
    flint.abbe = 20;
    add(1, 5, flint);
    Mesh bed = rectangle_mesh();
    for (const Float3 p : bed.positions) bed.colors.push_back(white * (ramp ? p.x + 0.5f : 1));
    place(bed, {.color = white, .unlit = true}, at({2, 2, 0}, {2, 1, 2}));
    look_aslant({-std::sqrt(3), 6, 0}, 60);
    settings.sampling.bounces = 1;
    return mean_of(4096);
  };
  const Double3 lands = grey(1) + seen(true) * power(seen(false), -1) * 2;
  const auto index = [](double nanometers) {
    const auto cauchy = [](double length) { return 1 / (length * length); };
    return 1.6 + 0.6 / 20 * (cauchy(nanometers) - cauchy(587.6)) / (cauchy(486.1) - cauchy(656.3));
  };
  const auto reach = [&](double nanometers) {
    return 3 * std::tan(std::asin(std::sqrt(0.75) / index(nanometers)));
  };
  const Double3 wanted{reach(630), reach(545), reach(460)};
  EXPECT_LT(largest_error(lands, wanted), 0.1 * (wanted.x - wanted.z))
      << lands.x << " " << lands.y << " " << lands.z;
}

double henyey_greenstein(double g, double cosine) {
  return (1 - g * g) / (4 * pi * std::pow(1 + g * g - 2 * g * cosine, 1.5));
}

TEST_P(Slabs, OfFogOrCloudScatterSunlightOnceAsTheClosedFormSays) {
  constexpr Color albedo{0.9f, 0.6f, 0.3f};
  for (int kind = 0; kind < 3; ++kind) {
    SCOPED_TRACE(kind);
    start(kind == 1);
    scene.edit(Id<Material>{0}) = {.color = black};
    if (kind < 2)
      add(1, 3,
          {.color = white,
           .transmission = 1,
           .ior = 1,
           .scattering = 0.4f,
           .scattering_color = albedo,
           .scattering_anisotropy = 0.3f});
    if (kind == 2) settings.fog = {.density = 0.4f, .color = albedo, .anisotropy = 0.3f, .height = 2};
    raise_sun(20, 30);
    settings.sampling.bounces = 1;
    // The light comes in by twice the depth, and leaves by once.
    expect_color(Double3(albedo) * henyey_greenstein(0.3, -0.5) * (1 - std::exp(-3 * 0.4 * 2)) / 3, 16384,
                 0.01);
  }
}

TEST_P(Slabs, DimTheSunlightOnAFloor) {
  start_again();
  lay_floor();
  add(1, 3, ink({1, 0.8f, 0.5f}));
  raise_sun(20, 30);
  settings.sampling.bounces = 1;
  expect_color(power({1, 0.8, 0.5}, 4) * 0.25 / pi, 256);
}

TEST_P(ClosedForm, FogGlowsAroundAPointLight) {
  place(rectangle_mesh(), {.color = black}, at({}, {9, 1, 9}));
  scene.add(PointLight{{0.5, 1, 0}});
  settings.fog = {.density = 0.3f, .color = white, .anisotropy = -0.4f, .height = 4};
  settings.sampling.bounces = 1;
  look({0, 3, 0}, {}, 0.01f);
  double sum = 0;
  for (int i = 0; i < 300; ++i) {
    const double y = (i + 0.5) / 100, distance = std::hypot(0.5, y - 1);
    sum += 0.3 * std::exp(-0.3 * (3 - y + distance)) * henyey_greenstein(-0.4, (y - 1) / distance) /
           (distance * distance) / 100;
  }
  expect_color(grey(sum), 32768, 0.015);
}

TEST_P(ClosedForm, SubsurfaceLightSpreadsPastAShadowsEdgeByBurleysProfile) {
  const Double3 d{0.2, 0.1, 0.05};
  place(box_mesh(), {.color = white, .subsurface = 1, .subsurface_distance = Color(d)},
        at({0, -10, 0}, grey(20)));
  place(rectangle_mesh(), {.color = black}, at({5, 1, 0}, {10, 1, 20}));
  raise_sun(0, 90);
  settings.sampling.bounces = 1;
  look({0.1, 0.5, 0}, {0.1, 0, 0}, 0.01f);
  Double3 lit;
  for (int i = 0; i < 3 * 200; ++i) {
    const double r = 0.1 / std::cos(pi / 2 * (i % 200 + 0.5) / 200) / d[i / 200];
    lit[i / 200] += (std::exp(-r) / 4 + 0.75 * std::exp(-r / 3)) / 400;
  }
  expect_color(lit / pi, 32768, 0.03);
}

}  // namespace
}  // namespace voxlume::testing
