/// Scenes at the edge of what floats and light sampling can do, and what the defaults make of a scene.
#include <numbers>

#include "studio.hpp"

namespace voxlume::testing {
namespace {

class HardScene : public StudioOnEachTarget {
 protected:
  void raise_sun_overhead() {
    settings.sun = {.azimuth_degrees = 0,
                    .elevation_degrees = 90,
                    .diameter_degrees = 0.1f,
                    .irradiance = white * std::numbers::pi_v<float>};
  }
};

TEST_P(HardScene, SliversDoNotShadowThemselves) {
  constexpr std::uint32_t sides = 512;
  Mesh prism;
  for (std::uint32_t i = 0; i < sides; ++i) {
    const Double3 rim{std::cos(radians(360.0 * i / sides)), std::sin(radians(360.0 * i / sides)), 0};
    for (const double z : {-10, 10}) prism.positions.push_back(Float3(rim + Double3{0, 0, z}));
    const std::uint32_t next = (i + 1) % sides;
    prism.triangles.push_back({2 * i, 2 * next, 2 * next + 1});
    prism.triangles.push_back({2 * i, 2 * next + 1, 2 * i + 1});
  }
  const Transform turn = Transform::rotate({1, 2, 3}, 50);
  place(prism, {.color = white / 2}, turn);
  settings.environment.radiance = white;
  look(turn.point({3, 0, 0}), {}, 20);
  EXPECT_NEAR(mean(render().image).x, 0.5, 0.001);
}

TEST_P(HardScene, AThinThingShadowsAHugeFloor) {
  place(rectangle_mesh(), {.color = white}, at({}, {1e6, 1, 1e6}));
  place(rectangle_mesh(), {.color = black}, at({1, 0.01, 0}, {2, 1, 9}));
  raise_sun_overhead();
  settings.sampling.bounces = 1;
  look_down(0.005);
  const Image image = render().image;
  EXPECT_NEAR(image.at(3, 8).x, 1, 0.01);
  EXPECT_EQ(image.at(12, 8).x, 0);
}

TEST_P(HardScene, AFarBackdropAndAFarCameraCostTheSubjectNothing) {
  place(Sphere{1e-3}, lamp(white));
  look({0, 0, 1e6}, {}, static_cast<float>(2 * std::atan(2e-9) / radians(1)));
  EXPECT_NEAR(mean(render().image).x, std::numbers::pi / 16, 0.003);

  place(Sphere{1}, {}, at({1e6, 1e6, 0}));
  look({0, 0, 1}, {}, static_cast<float>(2 * std::atan(2e-3) / radians(1)));
  EXPECT_NEAR(mean(render().image).x, std::numbers::pi / 16, 0.003);
}

TEST_P(HardScene, ByDefaultSunlightPassesAWindowWithoutNoise) {
  place(rectangle_mesh(), {.color = white / 10}, at({}, {4, 1, 4}));
  place({{{-9, 20, -9}, {9, 22, 9}, glass()}});
  raise_sun_overhead();
  settings.sampling.denoise = Denoise::automatic;
  look_down(1);
  // Each face passes 96% of the light that meets it squarely.
  for (const Color pixel : render().image.pixels) ASSERT_NEAR(pixel.x, 0.1 * 0.96 * 0.96, 0.002);
}

TEST_P(HardScene, ByDefaultAPondIsAsBrightAsItShouldBe) {
  place(
      {{{-20, -3, -20}, {20, 0, 20}, glass(1.33f)}, {{-20, -4, -20}, {20, -3, 20}, {.color = white / 100}}});
  raise_sun_overhead();
  settings.sampling.denoise = Denoise::automatic;
  look({0, 4, 1}, {}, 5);
  // The surface passes 98% each way, and spreads the bed's light over 1.33^2 times the solid angle.
  EXPECT_NEAR(mean(render().image).x, 0.01 * 0.98 * 0.98 / (1.33 * 1.33), 1e-4);
}

TEST_P(HardScene, ByDefaultALampBehindGlassIsCountedOnce) {
  place(rectangle_mesh(), {.color = white / 10}, at({}, {4, 1, 4}));
  place(rectangle_mesh(), lamp(white), at({0, 3, 0}, {300, 1, 300}) * face_down);
  Material sheet = glass(1.01f);
  sheet.thin = true;
  place(rectangle_mesh(), sheet, at({0, 2, 0}, {300, 1, 300}));
  settings.sampling = {.spp = 2048, .denoise = Denoise::automatic};
  look_down(1);
  EXPECT_NEAR(mean(render().image).x, 0.1, 0.005);
}

TEST_P(HardScene, ByDefaultAVeryBrightSceneIsNotDimmed) {
  place(box_mesh(), {.color = white / 2, .emission = white * 1000});
  settings.sampling = {.spp = 64, .bounces = 2, .denoise = Denoise::automatic};
  look({}, {0, 0, 1}, 60);
  EXPECT_NEAR(mean(render().image).x, 1750, 9);
}

TEST_P(HardScene, AStretchedSphereIsSampledAsALamp) {
  place(rectangle_mesh(), {.color = white}, at({}, {4, 1, 4}));
  place(Sphere{0.01}, lamp(white * 1e8f), at({0, 100, 0}, {1, 2, 1}));
  look_down(1);
  // From below it is a disc, which gives the floor its radiance times (radius / distance)^2.
  EXPECT_NEAR(mean(render().image).x, 1, 0.02);
}

VOXLUME_TEST_ON_EACH_TARGET(HardScene);

TEST(Defaults, TheCameraLooksIntoTheOpenSideOfARoom) {
  Studio studio;
  const Material wall{.color = white / 2}, dark{.color = black};
  std::vector<Studio::Blocks> room{{{0, 0, 0}, {32, 24, 32}, wall}, {{1, 1, 0}, {31, 23, 31}, dark}};
  for (int i = 0; i < 15 * 11; ++i) {
    const Int3 cell{1 + i % 15 * 2, 1 + i / 15 * 2, 0};
    if (i % 2 == 0) room.push_back({cell, cell + Int3{2, 2, 1}, {.color = white}});
  }
  studio.place(room);
  EXPECT_LT(Renderer().camera(studio.scene, {}).eye.value().z, 0);
}

TEST(Defaults, ManyCopiesOfAMeshHaveExactBounds) {
  Scene scene;
  const Mesh ball = sphere_mesh();
  const auto mesh = scene.add(ball);
  Bounds expected;
  for (int i = 0; i < 40; ++i) {
    const Transform transform = Transform::rotate({1, 2, 0}, 37.0 * i) * at({0.1 * i, 0, 0}, {1, 3, 0.5});
    scene.add(Object{mesh, {}, transform});
    for (const Float3 p : ball.positions) expected.extend(transform.point(Double3(p)));
  }
  EXPECT_LT(largest_error(scene.summary().bounds.lower, expected.lower), 1e-12);
  EXPECT_LT(largest_error(scene.summary().bounds.upper, expected.upper), 1e-12);
}

}  // namespace
}  // namespace voxlume::testing
