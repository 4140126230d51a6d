/// Pictures whose every pixel is known.

#include <gmock/gmock.h>

#include "studio.hpp"

namespace voxlume::testing {
namespace {

using std::numbers::pi;

constexpr Double3 grey(double value) { return {value, value, value}; }

double decode(int byte) {
  const double v = byte / 255.0;
  return v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4);
}
Double3 decode(Rgba8 p) { return {decode(p.r), decode(p.g), decode(p.b)}; }

/// Lambert's formula for `rectangle_mesh()`, with radiance 1, above the point (x, 0, z) of a floor.
double irradiance_from(const Transform& place, double x, double z) {
  const Double3 corners[] = {{-0.5, 0, -0.5}, {0.5, 0, -0.5}, {0.5, 0, 0.5}, {-0.5, 0, 0.5}};
  double sum = 0;
  for (int i = 0; i < 4; ++i) {
    const Double3 a = normalize(place.point(corners[i]) - Double3{x, 0, z});
    const Double3 b = normalize(place.point(corners[(i + 1) % 4]) - Double3{x, 0, z});
    sum += std::acos(dot(a, b)) * normalize(cross(a, b)).y;
  }
  return std::abs(sum) / 2;
}

double irradiance_from_point(Double3 p, double x, double z) {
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
VOXLUME_TEST_ON_EACH_TARGET(ClosedForm);

TEST_P(ClosedForm, EachBounceInAGlowingBoxAddsHalfOfTheLast) {
  const Material wall{.color = {0.5f, 0.5f, 0.5f}, .emission = white};
  const std::function<void()> boxes[] = {
      [&] {
        place(box_mesh(), wall, at({}, {2, 3, 4}));
      },
      [&] {
        place({{{-2, -3, -2}, {3, 2, 3}, wall}});
        scene.edit(Id<VoxelGrid>{0}).fill({-1, -2, -1}, {2, 1, 2}, [](Int3) { return Voxel{}; });
      },
      [&] { place(Sphere{2}, wall); },
      [&] {
        place(Sphere{2}, wall, at({}, {1, 0.5, 2}));
      }};
  look({0.1, 0.2, 0.3}, {1, 1, -1}, 100);
  for (const auto& build : boxes) {
    start_again();
    build();
    for (const auto& [bounces, radiance] : {std::pair{0, 1.0}, {1, 1.5}, {2, 1.75}, {40, 2.0}}) {
      SCOPED_TRACE(::testing::Message() << "box " << &build - boxes << ", " << bounces << " bounces");
      settings.sampling.bounces = bounces;
      settings.sampling.spp = 128;
      expect_flat(radiance, bounces == 0 ? 1e-6 : 0.15);
    }
  }
}

TEST_P(ClosedForm, PointLight) {
  lay_floor();
  scene.add(PointLight{{0.3, 1.2, -0.4}, {3, 3, 3}});
  expect_floor_lit_by(
      [](double x, double z) {
        return 3 * irradiance_from_point({0.3, 1.2, -0.4}, x, z);
      },
      0.005);
}

TEST_P(ClosedForm, SphereLight) {
  for (const double radius : {0.001, 0.9}) {
    start_again();
    lay_floor();
    settings.sampling.spp = 256;
    place(Sphere{radius}, lamp(white), at({0.3, 1.2, -0.4}));
    expect_floor_lit_by(
        [&](double x, double z) {
          return pi * radius * radius * irradiance_from_point({0.3, 1.2, -0.4}, x, z);
        },
        0.06);
  }
}

TEST_P(ClosedForm, RectangleLight) {
  const Transform panel = at({0.2, 1, -0.3}) * Transform::rotate({0, 1, 0}, 30) * at({}, {2, 1, 0.8});
  settings.sampling.spp = 256;
  for (const bool facing : {true, false}) {
    for (const bool both_sides : {true, false}) {
      start_again();
      lay_floor();
      place(rectangle_mesh(), {.color = black, .emission = white, .emit_both_sides = both_sides},
            facing ? panel * face_down : panel);
      expect_floor_lit_by(
          [&](double x, double z) { return facing || both_sides ? irradiance_from(panel, x, z) : 0; }, 0.08);
    }
  }
}

TEST_P(ClosedForm, LampsOfEveryKindAddUp) {
  lay_floor();
  const Transform panel = at({-3, 2, 0}) * face_down, slab = at({0, 9, 0}, {2, 1, 4});
  place(rectangle_mesh(), lamp({9, 9, 9}), panel);
  place(Sphere{0.3}, lamp({7, 7, 7}), at({3, 2, 0}));
  place({{{-1, 9, -2}, {1, 10, 2}, lamp({0.5f, 0.5f, 0.5f})}});
  scene.add(PointLight{{0, 1.5, 2}, {2, 2, 2}});
  settings.sampling.spp = 1024;
  expect_floor_lit_by(
      [&](double x, double z) {
        return 9 * irradiance_from(panel, x, z) + 7 * pi * 0.09 * irradiance_from_point({3, 2, 0}, x, z) +
               0.5 * irradiance_from(slab, x, z) + 2 * irradiance_from_point({0, 1.5, 2}, x, z);
      },
      0.15);
}

TEST_P(ClosedForm, SunOfAnySize) {
  lay_floor();
  for (const float diameter : {0.05f, 3.0f, 60.0f}) {
    raise_sun(70, 35, diameter);
    expect_floor_lit_by([](double, double) { return std::sin(radians(35)); }, diameter < 10 ? 0.005 : 0.1);
  }
}

TEST_P(ClosedForm, AShadowFallsAwayFromTheSun) {
  lay_floor();
  place(rectangle_mesh(), {.color = black}, at({0.5, 1, 0.5}));
  raise_sun(90, 45);
  expect_floor_lit_by([](double x, double z) { return x < 0 && z > 0 ? 0 : std::sqrt(0.5); }, 0.05);
}

TEST_P(ClosedForm, TheGroundIsALambertianFloor) {
  place(Sphere{0.01}, {.color = black}, at({50, 0.01, 0}));
  settings.ground = {.mode = GroundMode::on, .color = {0.3f, 0.3f, 0.3f}};
  settings.environment.radiance = white;
  raise_sun(0, 30);
  look_down(1);
  expect_flat(0.3 * (1 + 0.5 / pi), 0.002);
}

TEST_P(ClosedForm, VertexNormalsShadeInstancesAsTheyDoOtherMeshes) {
  Mesh mesh = rectangle_mesh();
  mesh.normals.assign(4, {0.6f, 0.8f, 0});
  mesh.triangles.resize(5000);  // Collapsed ones, which make it worth instancing.
  raise_sun(90, 60);
  look_down(1);
  for (const int copies : {1, 2}) {
    start_again();
    const Id<Mesh> id = scene.add(mesh);
    for (int i = 0; i < copies; ++i)
      place(id, {.color = {0.5f, 0.5f, 0.5f}}, at({0, 0, 9.0 * i}, {-3, 1, 3}));
    const Double3 normal = normalize(Double3{0.6 / -3, 0.8, 0});
    expect_floor_lit_by([&](double, double) { return dot(normal, {0.5, std::sqrt(0.75), 0}); }, 0.002);
  }
}

TEST_P(ClosedForm, LosslessMaterialsVanishInAWhiteFurnace) {
  Material sheet = glass();
  sheet.thin = true;
  const Material materials[] = {{.color = white},
                                {.color = white, .roughness = 0, .metallic = 1},
                                glass(),
                                sheet,
                                {.color = white, .roughness = 0, .specular = 1}};
  settings.environment.radiance = white;
  settings.sampling.bounces = 200;
  look({2, 3, 4}, {}, 20);
  for (const Material& material : materials) {
    for (int shape = 0; shape < 3; ++shape) {
      SCOPED_TRACE(::testing::Message() << "material " << &material - materials << ", shape " << shape);
      start_again();
      if (shape == 0) place(Sphere{}, material);
      if (shape == 1) place(box_mesh(), material, at({}, {2, 1.5, 1.5}));
      if (shape == 2) place({{{-1, -1, -1}, {1, 0, 1}, material}, {{-1, 0, -1}, {0, 1, 1}, material}});
      expect_mean(1);
    }
  }
}

TEST_P(ClosedForm, NoMaterialReturnsMoreThanItIsGiven) {
  struct Lobes {
    float metallic, specular, transmission;
    bool thin = false;
  };
  settings.environment.radiance = white;
  settings.film.width = settings.film.height = 8;
  settings.sampling.spp = 256;
  for (const Lobes lobes : {Lobes{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 1, true}, {0.3f, 0.7f, 0.4f}}) {
    for (const float roughness : {0.05f, 0.3f, 1.0f}) {
      start_again();
      place(rectangle_mesh(), {.color = white,
                               .roughness = roughness,
                               .metallic = lobes.metallic,
                               .specular = lobes.specular,
                               .transmission = lobes.transmission,
                               .thin = lobes.thin});
      for (const double elevation : {89, 40, 15, 3, -30, -70}) {
        look({0, std::sin(radians(elevation)), std::cos(radians(elevation))}, {}, 0.5f);
        EXPECT_LE(mean(render().image).x, 1.005)
            << "metallic " << lobes.metallic << ", specular " << lobes.specular << ", transmission "
            << lobes.transmission << ", roughness " << roughness << ", from " << elevation << " degrees";
      }
    }
  }
}

TEST_P(ClosedForm, GlassThatTouchesWaterStaysWhite) {
  place({{{-3, -3, -3}, {3, 0, 3}, glass(1.33f)}, {{-1, -1, -1}, {2, 2, 1}, glass()}});
  settings.environment.radiance = white;
  settings.sampling.bounces = 200;
  look({4, 6, 8}, {}, 25);
  expect_mean(1);
  // From under water. Light at a slant to every face never leaves a box, so look nearly along an axis.
  look({0.3, -2.5, 0.2}, {0.4, 0, 0.3}, 40);
  expect_mean(1);
}

TEST_P(ClosedForm, ThereIsNoAirBetweenGlassAndWater) {
  place({{{-2, 1, -2}, {2, 3, 2}, glass(1.33f)}, {{-2, 3, -2}, {2, 5, 2}, glass()}});
  place(rectangle_mesh(), lamp(white), at({}, {4, 1, 4}));
  look_down(6);
  settings.sampling.spp = 256;
  // Stokes's pile of plates: the odds of reflection add up.
  const auto odds = [](double a, double b) { return (a - b) * (a - b) / (4 * a * b); };
  expect_mean(1 / (1 + odds(1, 1.5) + odds(1.5, 1.33) + odds(1.33, 1)));
}

TEST_P(ClosedForm, ACameraUnderWaterSeesTheSkyOnlyThroughSnellsWindow) {
  place({{{-20, -3, -20}, {20, 0, 20}, {.color = black}}, {{-19, -2, -19}, {19, 0, 19}, glass(1.33f)}});
  settings.environment.radiance = white;
  const Double3 eye{0.3, -1.5, 0.2};
  look(eye, eye + Double3{0.01, 1, 0}, 5);
  expect_mean(1 - std::pow(0.33 / 2.33, 2));
  look(eye, eye + Double3{std::tan(radians(55)), 1, 0}, 5);
  EXPECT_LT(mean(render().image).x, 1e-3);
}

TEST_P(ClosedForm, EveryByteOfATextureIsDecodedFromSrgb) {
  Bitmap bitmap(16, 16);
  for (int i = 0; i < 256; ++i)
    bitmap.pixels[i] = {static_cast<std::uint8_t>(i), static_cast<std::uint8_t>(255 - i), 128};
  settings.environment.radiance = white;
  look_down(1);
  for (const bool glows : {false, true}) {
    start_again();
    const Texture texture{.bitmap = scene.add(bitmap), .nearest = true};
    const Material glowing{.color = black, .emission = white, .emission_texture = texture};
    place(rectangle_mesh(), glows ? glowing : Material{.color = white, .color_texture = texture},
          across_view);
    expect_picture(
        [&](double x, double z) {
          return decode(bitmap.at(static_cast<int>(8 * x + 8), static_cast<int>(8 * z + 8)));
        },
        1e-3);
  }
}

TEST_P(ClosedForm, TexturesWrapAndBlend) {
  Bitmap bitmap(2, 3);
  bitmap.pixels = {{255, 0, 0}, {0, 200, 0}, {0, 0, 255}, {128, 128, 0}, {30, 90, 250}, {255, 255, 255}};
  const auto wrapped = [](double coordinate, int size, Wrap wrap) {
    const int i = static_cast<int>(std::floor(coordinate)), folded = (i + 60) % (2 * size);
    if (wrap == Wrap::clamp) return std::clamp(i, 0, size - 1);
    return wrap == Wrap::repeat ? folded % size : std::min(folded, 2 * size - 1 - folded);
  };
  settings.environment.radiance = white;
  settings.film.width = settings.film.height = 24;
  look_down(1);
  for (int i = 0; i < 6; ++i) {
    SCOPED_TRACE(i);
    start_again();
    // Turned a quarter, and reaching past the bitmap on every side.
    const Texture texture{
        scene.add(bitmap), static_cast<Wrap>(i % 3), static_cast<Wrap>((i + 1) % 3), i < 3, {0, 4}, {3, 0},
        {-1, -2}};
    place(rectangle_mesh(), {.color = white, .color_texture = texture}, across_view);
    expect_picture(
        [&](double x, double z) {
          const double s = 2 * (1.5 * (z + 1) - 1), t = 3 * (2 * (x + 1) - 2);
          const auto texel = [&](double ds, double dt) {
            return decode(bitmap.at(wrapped(s + ds, 2, texture.wrap_u), wrapped(t + dt, 3, texture.wrap_v)));
          };
          if (texture.nearest) return texel(0, 0);
          const double a = s - 0.5 - std::floor(s - 0.5), b = t - 0.5 - std::floor(t - 0.5);
          return (texel(-0.5, -0.5) * (1 - a) + texel(0.5, -0.5) * a) * (1 - b) +
                 (texel(-0.5, 0.5) * (1 - a) + texel(0.5, 0.5) * a) * b;
        },
        0.04);
  }
}

TEST_P(ClosedForm, RoughnessAndMetallicTexturesAreLinear) {
  scene.add(PointLight{{0.2, 1, 0}});
  look_down(1);
  const Scene bare = scene;
  place(rectangle_mesh(), {.roughness = 0.4f, .metallic = 0.8f}, across_view);
  const Double3 plain = mean(render().image);
  scene = bare;
  const Texture texture{scene.add(Bitmap(1, 1, {0, 102, 204}))};
  place(rectangle_mesh(), {.roughness = 1, .metallic = 1, .roughness_metallic_texture = texture},
        across_view);
  expect_mean(plain.x, 1e-3);
}

TEST_P(ClosedForm, VertexColoursBlendAndMultiplyTheMaterial) {
  Mesh mesh = rectangle_mesh();
  for (const Float3 p : mesh.positions) mesh.colors.push_back({0.5f + p.x, 0.5f - p.z, 0.25f});
  place(mesh, {.color = {1, 0.5f, 1}}, across_view);
  settings.environment.radiance = white;
  look_down(1);
  expect_picture([](double x, double z) { return Double3{(1 + x) / 2, (1 - z) / 4, 0.25}; }, 0.005);
}

TEST_P(ClosedForm, CutOutsAndOpacityLetThroughSightAndSunlight) {
  struct Case {
    float opacity, cutoff;
    bool textured, ignore_alpha;
    double left, right;  ///< The shares that get through.
  };
  const Case cases[] = {{1, 0.5f, true, false, 1, 0},     {0.25f, 0, false, false, 0.75, 0.75},
                        {0.5f, 0, true, false, 1, 0.5},   {0.4f, 0.5f, false, false, 1, 1},
                        {0.6f, 0.5f, false, false, 0, 0}, {0.25f, 0, true, true, 0.75, 0.75}};
  raise_sun(0, 90);
  settings.film.width = settings.film.height = 4;
  settings.sampling.spp = 4096;
  for (const Case& c : cases) {
    for (const bool from_above : {false, true}) {
      SCOPED_TRACE(::testing::Message() << "case " << &c - cases << (from_above ? " from above" : ""));
      start_again();
      lay_floor();
      place(rectangle_mesh(),
            {.color = black,
             .opacity = c.opacity,
             .alpha_cutoff = c.cutoff,
             .color_texture = c.textured ? half_there() : Texture{},
             .ignore_texture_alpha = c.ignore_alpha},
            at({0, 0.01, 0}, {3, 1, 3}));
      if (from_above) look_down(1);
      expect_picture(
          [&](double x, double) {
            return grey(0.5 / pi * std::pow(x < 0 ? c.left : c.right, from_above ? 2 : 1));
          },
          0.07, 0.02);
    }
  }
}

TEST_P(ClosedForm, OnlyThePartOfALampThatIsThereAndGlowsGivesLight) {
  settings.sampling.spp = 1024;
  for (int kind = 0; kind < 3; ++kind) {
    SCOPED_TRACE(kind);
    start_again();
    lay_floor();
    Material material{.color = black, .emission = white};
    if (kind == 0) material.emission_texture = half_there();
    if (kind > 0) material.color_texture = half_there();
    if (kind == 2) material.opacity = 0.5f;
    place(rectangle_mesh(), material, at({0, 1, 0}, {2, 1, 1}));
    expect_floor_lit_by(
        [&](double x, double z) {
          return material.opacity * irradiance_from(at({0.5, 1, 0}), x, z);
        },
        0.15);
  }
}

TEST_P(ClosedForm, AnEdgeShowsTheShapeOfEachFilter) {
  // The share of each filter that lies more than `d` pixels to one side.
  const auto beyond = [](Filter filter, double d) {
    const double near = std::max(1 - std::abs(d), 0.0);
    if (filter == Filter::tent) return d > 0 ? near * near / 2 : 1 - near * near / 2;
    return filter == Filter::box ? std::clamp(0.5 - d, 0.0, 1.0) : std::erfc(d / (0.4 * std::sqrt(2))) / 2;
  };
  // The lamp covers the picture to the right of 4.3 pixels and below 3.1.
  place(rectangle_mesh(), lamp(white), at({4.3 / 4 + 1, 0, 3.1 / 4 + 1}, {4, 1, 4}));
  settings.film.width = settings.film.height = 8;
  settings.sampling.spp = 2048;
  look_down(1);
  for (const Filter filter : {Filter::box, Filter::tent, Filter::gaussian}) {
    settings.film.filter = filter;
    const Image image = render().image;
    for (int y = 0; y < 8; ++y) {
      for (int x = 0; x < 8; ++x) {
        EXPECT_NEAR(image.at(x, y).x, beyond(filter, 3.8 - x) * beyond(filter, 2.6 - y), 0.008)
            << "filter " << static_cast<int>(filter) << " at " << x << ", " << y;
      }
    }
  }
}

Double3 each(Double3 c, double (*f)(double)) { return {f(c.x), f(c.y), f(c.z)}; }

/// Khronos's specification of PBR Neutral.
Double3 neutral(Double3 c) {
  const double least = -max_component(-c), start = 0.8 - 0.04;
  c = c - grey(least <= 0.08 ? least - least * least / 0.16 : 0.04);
  const double peak = max_component(c), new_peak = 1 - (1 - start) * (1 - start) / (peak + 1 - 2 * start);
  const double kept = 1 / (0.15 * (peak - new_peak) + 1);
  return peak <= start ? c : c * (new_peak / peak * kept) + grey(new_peak * (1 - kept));
}

/// Wrensch's "Minimal AgX implementation".
Double3 agx(Double3 c) {
  const Transform inset{{0.842479062, 0.042328242, 0.042375655},
                        {0.0784336, 0.878468636, 0.0784336},
                        {0.079223745, 0.079166127, 0.879142974}};
  c = each(inset.vector(c), [](double v) {
    const double x = (std::clamp(std::log2(v), -12.47393, 4.026069) + 12.47393) / (4.026069 + 12.47393);
    return (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
  });
  return each(inset.inverse().vector(c), [](double v) { return std::pow(std::max(v, 0.0), 2.2); });
}

/// Hill's fit, as in Pettineo's Baking Lab.
Double3 aces(Double3 c) {
  const Transform in{{0.59719, 0.076, 0.0284}, {0.35458, 0.90834, 0.13383}, {0.04823, 0.01566, 0.83777}};
  const Transform out{
      {1.60475, -0.10208, -0.00327}, {-0.53108, 1.10813, -0.07276}, {-0.07367, -0.00605, 1.07602}};
  return out.vector(each(in.vector(c), [](double v) {
    return (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081);
  }));
}

double encode(double v) {
  return 255 *
         (v <= 0.0031308 ? 12.92 * std::max(v, 0.0) : 1.055 * std::pow(std::min(v, 1.0), 1 / 2.4) - 0.055);
}
Double3 bytes_of(Rgba8 p) { return Double3(Int3{p.r, p.g, p.b}); }

TEST_P(ClosedForm, ToneMapsFollowTheirPublishedFormulas) {
  const Color hues[] = {white, {1, 0, 0}, {0.9f, 0.5f, 0.1f}, {0.05f, 0.3f, 1}, {0.4f, 1, 0.6f}};
  Image image(61, 5);
  for (int y = 0; y < 5; ++y) {
    for (int x = 1; x < 61; ++x) image.at(x, y) = hues[y] * std::exp2(0.37f * static_cast<float>(x) - 14);
  }
  const std::pair<ToneMap, Double3 (*)(Double3)> maps[] = {
      {ToneMap::neutral, neutral},
      {ToneMap::agx, agx},
      {ToneMap::aces, aces},
      {ToneMap::reinhard, [](Double3 c) { return each(c, [](double v) { return v / (1 + v); }); }},
      {ToneMap::none, [](Double3 c) { return c; }}};
  for (const auto& [map, formula] : maps) {
    const Bitmap bitmap = Renderer(options).develop(image, {.tonemap = map, .exposure_ev = 1});
    for (std::size_t i = 0; i < image.pixels.size(); ++i) {
      ASSERT_LT(
          largest_error(bytes_of(bitmap.pixels[i]), each(formula(Double3(image.pixels[i]) * 2), encode)),
          0.52)
          << "tone map " << static_cast<int>(map) << ", pixel " << i;
      ASSERT_EQ(bitmap.pixels[i].a, 255);
    }
  }
}

TEST_P(ClosedForm, TheNaturalToneMapKeepsDarkColoursAndEndsInWhite) {
  Image image(4, 1);
  image.pixels = {{0.4f, 0.1f, 0.01f}, {1e6f, 1e5f, 0}, {-1, std::nanf(""), 0}, white * HUGE_VALF};
  const Bitmap bitmap = Renderer(options).develop(image, {.tonemap = ToneMap::natural});
  EXPECT_LT(largest_error(bytes_of(bitmap.pixels[0]), each({0.4, 0.1, 0.01}, encode)), 0.52);
  EXPECT_EQ(bytes_of(bitmap.pixels[1]), grey(255));
  EXPECT_EQ(bytes_of(bitmap.pixels[2]), grey(0));
  EXPECT_EQ(bytes_of(bitmap.pixels[3]), grey(255));
}

TEST_P(ClosedForm, AVoxelOfSrgb128InWhiteLightIs128) {
  VoxelGrid grid;
  grid.set({}, Voxel::color(128, 128, 128));
  scene.add(Object{scene.add(grid)});
  settings.environment.radiance = white;
  look({3, 4, 5}, grey(0.5), 4);
  expect_flat(0.21586, 1e-3);
  EXPECT_EQ(bytes_of(Renderer(options).develop(render().image, settings.film).at(8, 8)), grey(128));
}

TEST_P(ClosedForm, NoLightLeavesALampEnclosedByItsSixNeighbours) {
  const Material wall{.color = white};
  place({{{-4, -2, -4}, {5, -1, 5}, wall},
         {{-1, 0, 0}, {2, 1, 1}, wall},
         {{0, -1, 0}, {1, 2, 1}, wall},
         {{0, 0, -1}, {1, 1, 2}, wall},
         {{0, 0, 0}, {1, 1, 1}, lamp({1e6f, 1e6f, 1e6f})}},
        Transform::rotate({1, 2, 3}, 20));
  settings.sampling.spp = 256;
  for (const Double3 eye : {Double3{4, 4, 4}, {-5, 1, 3}}) {
    look(eye, grey(0.5), 30);
    expect_flat(0, 0);
  }
}

TEST_P(ClosedForm, AWallAcrossChunkBordersHasNoSeam) {
  place({{{-70, -1, -70}, {70, 0, 70}, {.color = {0.5f, 0.5f, 0.5f}}}});
  settings.environment.radiance = white;
  raise_sun(45, 10);
  // The second view is a thousandth of a cell wide, at the corner of four chunks.
  for (const auto& [eye, fov] : {std::pair{Double3{9, 70, 20}, 60.0f}, {{32, 0.01, 32}, 6.0f}}) {
    look(eye, {eye.x, 0, eye.z}, fov);
    expect_flat(0.5 * (1 + std::sin(radians(10)) / pi), 1e-3);
  }
}

TEST_P(ClosedForm, ACameraThatLooksStraightDownWithYUpGivesATopView) {
  place(rectangle_mesh(), lamp(white), at({0.5, 0, -0.5}));
  look({0, 1, 0}, {}, 90);
  expect_picture([](double x, double z) { return grey(x > 0 && z < 0 ? 1 : 0); }, 1e-3);
}

TEST_P(ClosedForm, ALampWithCollapsedTrianglesZeroNormalsAndEqualUvsStillLights) {
  lay_floor();
  Mesh mesh = rectangle_mesh();
  mesh.triangles.insert(mesh.triangles.begin(), {{0, 0, 0}, {0, 1, 1}});
  mesh.normals.assign(4, {});
  mesh.uvs.assign(4, {0.75f, 0.5f});
  place(mesh, {.color = black, .emission = white, .emission_texture = half_there()}, at({0, 1, 0}));
  settings.sampling.spp = 256;
  expect_floor_lit_by([](double x, double z) { return irradiance_from(at({0, 1, 0}), x, z); }, 0.08);
}

TEST_P(ClosedForm, ADimLampThatTouchesTheFloorMakesNoHotSpot) {
  const Transform face = at({-1, 0.5, 0}, {1, 1, 2}) * Transform::rotate({0, 0, 1}, -90);
  const Material dim = lamp({0.01f, 0.01f, 0.01f});
  settings.sampling.spp = 2048;
  for (const bool voxels : {false, true}) {
    start_again();
    lay_floor();
    voxels ? place({{{-2, 0, -1}, {-1, 1, 1}, dim}}) : place(rectangle_mesh(), dim, face);
    expect_floor_lit_by([&](double x, double z) { return 0.01 * irradiance_from(face, x, z); }, 0.3);
  }
}

class Rendering : public ::testing::Test, protected Studio {
 protected:
  /// A picture of many tiles that is white after one sample, and more samples than could ever be taken.
  void ask_for_too_much() {
    settings.environment.radiance = white;
    settings.film.width = settings.film.height = 200;
    settings.sampling.spp = 1 << 24;
    look_down(1);
  }
  static void expect_cut_short(const Frame& frame) {
    EXPECT_GE(frame.samples_per_pixel, 1);
    EXPECT_LT(frame.samples_per_pixel, 1 << 24);
    EXPECT_EQ(std::ranges::count(frame.image.pixels, white), 200 * 200);
  }
};

TEST_F(Rendering, StopsWhenTheCallbackSaysSoWithASampleInEveryPixel) {
  ask_for_too_much();
  for (const int calls : {1, 3}) {
    std::vector<double> fractions;
    expect_cut_short(render([&](const Progress& progress) {
      fractions.push_back(progress.fraction);
      return std::ssize(fractions) < calls;
    }));
    ASSERT_GE(fractions.size(), calls);
    EXPECT_TRUE(std::ranges::is_sorted(fractions) && fractions.front() >= 0 && fractions.back() < 1);
  }
}

TEST_F(Rendering, StopsAtItsTimeLimitWithASampleInEveryPixel) {
  ask_for_too_much();
  settings.sampling.time_limit_seconds = 1e-6f;
  expect_cut_short(render());
  settings.sampling.spp.reset();
  settings.sampling.time_limit_seconds = 0.02f;
  expect_cut_short(render());
}

TEST_F(Rendering, TakesExactlyTheSamplesAskedFor) {
  settings.film.width = 37;
  look_down(1);
  for (const int spp : {1, 2, 3, 7, 150}) {
    settings.sampling.spp = spp;
    const Frame frame = render();
    EXPECT_EQ(frame.samples_per_pixel, spp);
    EXPECT_EQ(frame.rays, 37 * 16 * spp);
  }
}

TEST_F(Rendering, ShowsAnEditInTheNextFrame) {
  place({{{-1, 0, -1}, {1, 1, 1}, lamp(white)}});
  look_down(2);
  Renderer renderer;
  EXPECT_NEAR(mean(renderer.render(scene, settings).image).x, 1, 1e-3);
  scene.edit(Id<VoxelGrid>{0}).set({}, {});
  EXPECT_NEAR(mean(renderer.render(scene, settings).image).x, 0.75, 1e-3);
}

TEST_F(Rendering, WarnsOfACameraInsideSolidVoxelsButNotInsideWater) {
  place({{{-4, -4, -4}, {4, 0, 4}, {}}, {{-4, 1, -4}, {4, 4, 4}, glass(1.33f)}});
  settings.environment.radiance = white;
  look({-1.5, -2.5, 0.5}, {0, -2, 9}, 40);
  EXPECT_THAT(render().warnings, ::testing::ElementsAre(::testing::HasSubstr("inside solid voxels")));
  EXPECT_EQ(mean(render().image), grey(0));
  look({-1.5, 2.5, 0.5}, {0, 2, 9}, 40);
  EXPECT_THAT(render().warnings, ::testing::IsEmpty());
}

TEST_F(Rendering, LightsAndFramesASceneWithNoLightOrCamera) {
  place(Sphere{}, {.color = {0.8f, 0, 0}}, at({70, -30, 9}));
  settings = {.film = settings.film, .sampling = settings.sampling};
  const Image image = render().image;
  EXPECT_GT(image.at(8, 8).x, 0.1f);
  EXPECT_EQ(image.at(8, 8).y, 0);
  EXPECT_GT(image.at(0, 0).y, 0.1f);
}

TEST_F(Rendering, UsesAStoredCameraOnlyIfItSeesSomething) {
  place(Sphere{}, lamp(white));
  scene.cameras = {{"stored", {.eye = Double3{0, 0, 9}, .target = Double3{}}}};
  EXPECT_EQ(render().camera.eye, (Double3{0, 0, 9}));
  scene.cameras[0].camera.target = {0, 0, 10};
  const Image image = render().image;
  EXPECT_EQ(image.at(8, 8), white);
  EXPECT_EQ(image.at(0, 0), black);
}

}  // namespace
}  // namespace voxlume::testing
