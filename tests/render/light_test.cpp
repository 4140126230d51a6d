/// Lamps, the sun and materials against closed forms.
#include "closed_form.hpp"

namespace voxlume::testing {
namespace {

VOXLUME_TEST_ON_EACH_TARGET(ClosedForm);

TEST_P(ClosedForm, EachBounceInAGlowingBoxAddsHalfOfTheLast) {
  const Material wall{.color = {0.5f, 0.5f, 0.5f}, .emission = white};
  const std::function<void()> boxes[] = {
      [&] { place(box_mesh(), wall, at({}, {2, 3, 4})); },
      [&] {
        place({{{-2, -3, -2}, {3, 2, 3}, wall}});
        scene.edit(Id<VoxelGrid>{0}).fill({-1, -2, -1}, {2, 1, 2}, [](Int3) { return Voxel{}; });
      },
      [&] { place(Sphere{2}, wall); }, [&] { place(Sphere{2}, wall, at({}, {1, 0.5, 2})); }};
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
  expect_floor_lit_by([](double x, double z) { return 3 * irradiance_from_point({0.3, 1.2, -0.4}, x, z); },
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
  settings.film.width = settings.film.height = 8;
  for (const LampSampler sampler : {LampSampler::power, LampSampler::tree}) {
    settings.sampling.lamps = sampler;
    for (const bool voxels : {false, true}) {
      start_again();
      lay_floor();
      voxels ? place({{{-2, 0, -1}, {-1, 1, 1}, dim}}) : place(rectangle_mesh(), dim, face);
      expect_floor_lit_by([&](double x, double z) { return 0.01 * irradiance_from(face, x, z); }, 0.15);
    }
  }
}

}  // namespace
}  // namespace voxlume::testing
