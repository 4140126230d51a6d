/// Maps, spots, directional lights and the ways of choosing a lamp against closed forms.
#include "closed_form.hpp"

namespace voxlume::testing {
namespace {

class Maps : public ClosedForm {
 protected:
  void use(const Image& map, float rotation = 0) {
    settings.environment = {.map = std::make_shared<Image>(map), .rotation_degrees = rotation};
  }

  /// Of the place (u, v) on a map that is not turned: its middle is toward -Z, and seen from inside.
  static Double3 direction_of(double u, double v) {
    return {-std::sin(pi * v) * std::sin(2 * pi * u), std::cos(pi * v),
            std::sin(pi * v) * std::cos(2 * pi * u)};
  }

  /// What a white Lambertian surface shows under the bilinear map.
  static Double3 reflected(const Image& map, Double3 normal) {
    constexpr int steps = 8;
    Double3 sum;
    for (int i = 0; i < map.width * map.height * steps * steps; ++i) {
      const auto [row, column] = std::div(i, map.width * steps);
      const double x = (column + 0.5) / steps, y = (row + 0.5) / steps;
      const int left = static_cast<int>(std::floor(x - 0.5)), top = static_cast<int>(std::floor(y - 0.5));
      Double3 radiance;
      for (const int dx : {left, left + 1}) {
        for (const int dy : {top, top + 1}) {
          radiance =
              radiance + Double3(map.at((dx + map.width) % map.width, std::clamp(dy, 0, map.height - 1))) *
                             (1 - std::abs(x - 0.5 - dx)) * (1 - std::abs(y - 0.5 - dy));
        }
      }
      sum = sum + radiance * std::max(dot(direction_of(x / map.width, y / map.height), normal), 0.0) *
                      std::sin(pi * y / map.height);
    }
    return sum * (2 * pi / (map.width * map.height * steps * steps));
  }
};
VOXLUME_TEST_ON_EACH_TARGET(Maps);

TEST_P(Maps, HaveTheirMiddleTowardMinusZAndTurnAnticlockwise) {
  Image map(5, 3);
  for (int i = 0; i < 15; ++i) map.pixels[i] = Color(Int3{i % 5, i / 5, 9});
  for (const float rotation : {0.0f, 100.0f}) {
    use(map, rotation);
    settings.environment.map_strength = 2;
    for (const auto& [x, y] : {std::pair{2, 1}, {3, 0}, {0, 2}}) {
      look({}, Transform::rotate({0, 1, 0}, rotation).vector(direction_of((x + 0.5) / 5, (y + 0.5) / 3)),
           0.01f);
      expect_color(Double3(map.at(x, y)) * 2, 64, 1e-4);
    }
  }
}

TEST_P(Maps, LightASurfaceByTheirIntegralWhereverABrightTexelIs) {
  const Transform tilt = Transform::rotate({1, 0, 2}, 25);
  place(rectangle_mesh(), {.color = white}, tilt * at({}, grey(4)));
  look_down(3);
  for (const auto& [x, y] : {std::pair{4, 2}, {0, 0}, {12, 1}}) {
    SCOPED_TRACE(x);
    Image map(13, 7, {0.1f, 0.2f, 0.3f});
    map.at(x, y) = {90, 50, 10};
    use(map, 70);
    const Double3 wanted = reflected(map, Transform::rotate({0, 1, 0}, -70).vector(tilt.y));
    expect_color(wanted, 16384, 0.03);
    if (x != 4) continue;
    const Scene bare = scene;
    raise_sun(0, 90, 20);
    scene.add(DirectionalLight{-tilt.y, {0, 0, 3}});
    expect_color(wanted + grey(tilt.y.y / pi) + Double3{0, 0, 3 / pi}, 16384, 0.015);
    scene = bare;
    settings.sun = {};
  }
}

TEST_P(Maps, OfAnySmallSizeAreUniformLightIfTheirTexelsAreEqual) {
  lay_floor();
  for (const auto& [width, height] : {std::pair{1, 1}, {2, 1}, {1, 2}, {3, 3}}) {
    use(Image(width, height, {1, 2, 4}));
    expect_color({0.5, 1, 2}, 64, 1e-4);
  }
}

TEST_P(Maps, TakeNegativeAndNanTexelsAsBlackAndInfiniteOnesAsBright) {
  lay_floor();
  Image map(13, 7, white), clean = map;
  map.at(2, 1) = {-5, std::nanf(""), -HUGE_VALF};
  clean.at(2, 1) = black;
  use(map);
  expect_color(reflected(clean, {0, 1, 0}) / 2, 4096, 0.01);
  map.at(7, 2).y = HUGE_VALF;
  clean.at(7, 2).y = 65504;
  use(map);
  expect_color(reflected(clean, {0, 1, 0}) / 2, 4096, 0.01);
}

TEST_P(Maps, ThatAreBlackLeaveTheSceneToItsLamp) {
  lay_floor();
  use(Image(8, 4));
  scene.add(PointLight{{0.3, 2, -0.4}});
  settings.sampling.spp = 4;
  expect_floor_lit_by([](double x, double z) { return irradiance_from_point({0.3, 2, -0.4}, x, z); }, 0.05);
}

TEST_P(ClosedForm, ASpotFadesBetweenItsAnglesAsGltfSays) {
  const Double3 from{-0.3, 1.5, 0.2}, axis = normalize(Double3{0.3, -1, 0.1});
  for (const auto& [sampler, outer] :
       {std::pair{LampSampler::power, 30.0f}, {LampSampler::tree, 30.0f}, {LampSampler::tree, 150.0f}}) {
    start_again();
    lay_floor();
    settings.sampling.lamps = sampler;
    settings.sampling.spp = 16;
    scene.add(PointLight{from, white, axis * 7, 10, outer});
    const double edge = std::cos(radians(outer));
    expect_floor_lit_by(
        [&](double x, double z) {
          const double share =
              (dot(normalize(Double3{x, 0, z} - from), axis) - edge) / (std::cos(radians(10)) - edge);
          return std::pow(std::clamp(share, 0.0, 1.0), 2) * irradiance_from_point(from, x, z);
        },
        0.12);
  }
}

TEST_P(ClosedForm, DirectionalLightsAddUpCastSharpShadowsAndPutOutTheSun) {
  lay_floor();
  place(rectangle_mesh(), {.color = black}, at({0.5, 1, 0.5}));
  scene.add(DirectionalLight{{-3, -3, 0}, {2, 0, 0}});
  scene.add(DirectionalLight{{0, -1, 0}, {0, 1, 0}});
  scene.add(DirectionalLight{{0, 1, 0}, {0, 0, 1}});
  settings.environment = {.sky_strength = 0};
  settings.film.width = settings.film.height = 4;
  settings.sampling.spp = 1024;
  expect_picture(
      [](double x, double z) {
        return Double3{x < 0 && z > 0 ? 0 : std::sqrt(2), x > 0 && z > 0 ? 0.0 : 1, 0} * (0.5 / pi);
      },
      0.02);
}

TEST_P(ClosedForm, AGlowingCloudLightsAFloorWithBothItsSides) {
  for (const bool mesh : {false, true}) {
    SCOPED_TRACE(mesh ? "mesh" : "sphere");
    start_again();
    lay_floor();
    look({0, 0.01, 0}, {}, 1);
    const Material cloud{.color = white, .transmission = 1, .ior = 1, .emission = white};
    place(mesh ? Shape{scene.add(box_mesh())} : Sphere{0.9}, cloud, at({0, 1, 0}));
    settings.sampling.bounces = 1;
    expect_color(grey(2 * 0.5 / pi * (mesh ? irradiance_from(at({0, 0.5, 0}), 0, 0) : pi * 0.81)), 16384,
                 0.015);
  }
}

TEST_P(ClosedForm, ALeafShowsALampBehindIt) {
  place(rectangle_mesh(), {.color = {0.2f, 0.8f, 0.1f}, .thin = true, .subsurface = 0.25f}, across_view);
  for (const double x : {-1, 0, 1}) scene.add(PointLight{{x, -2, 0}});
  look({0, 1, 0}, {}, 0.01f);
  for (const LampSampler sampler : {LampSampler::power, LampSampler::tree}) {
    settings.sampling.lamps = sampler;
    expect_color(Double3{0.2, 0.8, 0.1} * 0.25 / pi * (0.25 + 2 * irradiance_from_point({1, 2, 0}, 0, 0)));
  }
}

TEST_P(ClosedForm, AnUnlitSheetLightsAFloorOnceBesideALamp) {
  lay_floor();
  const Transform left = at({-1, 1, 0}, grey(2)), right = at({1, 1, 0}, grey(2));
  place(rectangle_mesh(), {.color = {1, 0, 0}, .unlit = true}, left);
  place(rectangle_mesh(), lamp({0, 1, 0}), right * face_down);
  look({0, 0.01, 0}, {}, 1);
  expect_color(Double3{1, 1, 0} * (0.5 / pi * irradiance_from(left, 0, 0)), 16384, 0.015);
}

TEST_P(ClosedForm, EachLampSamplerGivesTheLightOfManyLampsAndOfATexturedOne) {
  struct Panel {
    Transform place;
    Double3 radiance;
  };
  std::vector<Panel> panels;
  lay_floor();
  // A ceiling with a texel on each unit square, and sheets and points of all powers beside it.
  Bitmap bitmap(4, 2, {150, 150, 150});
  bitmap.at(0, 0) = {255, 128, 0};
  bitmap.at(3, 1) = {0, 90, 255};
  place(
      rectangle_mesh(),
      {.color = black, .emission = white, .emission_texture = {.bitmap = scene.add(bitmap), .nearest = true}},
      at({0, 2, 0}, {4, 1, 2}));
  panels.reserve(32);
  for (int i = 0; i < 8; ++i)
    panels.push_back({at({i % 4 - 1.5, 2, i < 4 ? -0.5 : 0.5}), decode(bitmap.pixels[i])});
  for (int i = 0; i < 24; ++i) {
    const Double3 radiance = Double3{1, 1.0 * (i % 3), 0.5} * std::exp2(i % 5);
    const Transform panel = at({i % 6 - 2.5, 2, std::floor(i / 6.0) * 0.8 + 1.5}, grey(0.1 + 0.02 * i));
    place(rectangle_mesh(), lamp(Color(radiance)), i % 4 == 0 ? panel : panel * face_down);
    if (i % 4 != 0) panels.push_back({panel, radiance});
  }
  scene.add(PointLight{{0, 1.5, -2}});
  settings.film.width = settings.film.height = 2;
  settings.sampling.spp = affordable(8192);
  for (const LampSampler sampler : {LampSampler::power, LampSampler::tree}) {
    settings.sampling.lamps = sampler;
    expect_picture(
        [&](double x, double z) {
          Double3 sum = grey(irradiance_from_point({0, 1.5, -2}, x, z));
          for (const Panel& panel : panels) sum = sum + panel.radiance * irradiance_from(panel.place, x, z);
          return sum * (0.5 / pi);
        },
        0.06 * leniency, 0.02 * leniency);
  }
}

}  // namespace
}  // namespace voxlume::testing
