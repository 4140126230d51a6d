/// Scenes and cameras at the edges of what real time must draw.

#include "sets.hpp"

namespace voxlume::testing {
namespace {

struct Twist {
  const char* name;
  void (*apply)(Take&);

  friend std::ostream& operator<<(std::ostream& out, const Twist& twist) { return out << twist.name; }
};

void move_all(Take& take, const Transform& whole) {
  for (std::size_t i = 0; i < take.scene.all<Object>().size(); ++i) {
    Transform& transform = take.scene.edit(take.scene.id_at<Object>(i)).transform;
    transform = whole * transform;
  }
  Camera& camera = take.settings.camera;
  camera.eye = whole.point(*camera.eye);
  camera.target = whole.point(*camera.target);
}

Texture stripes(Take& take, Rgba8 a, Rgba8 b) {
  Bitmap bitmap(2, 1, a);
  bitmap.at(1, 0) = b;
  return {.bitmap = take.scene.add(bitmap), .nearest = true, .u_axis = {2, 0}};
}

constexpr Twist twists[] = {
    {"tiny", [](Take& take) { move_all(take, at({}, grey(1e-4))); }},
    {"huge", [](Take& take) { move_all(take, at({}, grey(1e5))); }},
    {"far_out", [](Take& take) { move_all(take, at({29e6, 64, -29e6})); }},
    {"seen_from_afar", [](Take& take) { take.look({600, 1350, 3000}, {0, 0.35, 0}, 0.03f); }},
    {"dim", [](Take& take) { amplify(take, 1e-4f); }},
    {"bright", [](Take& take) { amplify(take, 1e6f); }},
    {"on_the_ground",
     [](Take& take) {
       take.settings.environment.radiance.reset();
       take.settings.ground.mode = GroundMode::on;
       take.look({4, 1, 6}, {0, 0.5, 0}, 50);
     }},
    {"under_water",
     [](Take& take) {
       Material water = glass(1.33f);
       water.attenuation_color = {0.7f, 0.9f, 0.95f};
       water.scattering = 0.1f;
       take.place(box_mesh(), water, at({0, 1, 0}, {8, 4, 8}));
     }},
    {"behind_ten_panes",
     [](Take& take) {
       Material pane = glass(1.2f);
       pane.thin = true;
       for (int i = 0; i < 10; ++i)
         take.place(rectangle_mesh(), pane, at({0.5, 1.4, 2.5 + 0.03 * i}) * upright);
     }},
    {"between_mirrors",
     [](Take& take) {
       for (const double z : {-1.1, 3.1})
         take.place(rectangle_mesh(), {.color = white * 0.9f, .roughness = 0, .metallic = 1},
                    at({0, 1, z}, {6, 2, 1}) * upright);
       take.look({0.6, 1, 3}, {0.3, 0.8, 0}, 30);
     }},
    {"inside_a_lamp",
     [](Take& take) { take.place(Sphere{6}, {.color = white * 0.3f, .emission = white * 0.3f}); }},
    {"painted_lamp",
     [](Take& take) {
       take.place(rectangle_mesh(),
                  {.emission = white * 4,
                   .color_texture = stripes(take, {255, 255, 255, 255}, {255, 255, 255, 100}),
                   .emission_texture = stripes(take, {255, 40, 0, 255}, {0, 90, 255, 255})},
                  at({0, 1.6, 0}, grey(1.5)));
     }},
    {"bumpy_floor",
     [](Take& take) {
       take.place(rectangle_mesh(),
                  {.color_texture = stripes(take, {255, 40, 40, 255}, {40, 200, 255, 255}),
                   .normal_texture = stripes(take, {210, 128, 220, 255}, {50, 128, 220, 255})},
                  at({0, 0.01, 0}, grey(3)));
     }},
    {"smooth_normals", [](Take& take) { take.place(sphere_mesh(), {}, at({0, 0.6, 0.8}, grey(0.6))); }}};

class HardScene : public ::testing::TestWithParam<Twist>, protected Take {};
INSTANTIATE_TEST_SUITE_P(, HardScene, affordable_cases(twists), ::testing::PrintToStringParamName());

TEST_P(HardScene, SettlesOnTheTruthAndIsUnbiasedWithReuse) {
  build_corner(*this);
  hang_panels(*this);
  GetParam().apply(*this);
  resize(30, 20);
  const double wanted = level(truth(64, Denoise::builtin).image);
  const Double3 step = cross(*settings.camera.target - *settings.camera.eye, {0, 0.002, 0});
  for (const Reuse& reuse : {usual_reuse, all_reuse}) {
    use(reuse);
    EXPECT_NEAR(level_on_arrival(14, step) / wanted, 1, reuse.tolerance()) << reuse.name;
  }

  resize(12, 8);
  settings.sampling.bounces = 12;
  const Difference difference = estimate_by(Mode::realtime, 8).against(estimate_by(Mode::path, 16));
  EXPECT_TRUE(difference.is_noise()) << difference;
}

class MovingSurfaces : public TakeOnFastest {};

/// The places of the last frame's samples are then under the floor.
TEST_F(MovingSurfaces, ARisingFloorGainsNoLightFromReuse) {
  const Id<Object> floor = scene.add(Object{scene.add(rectangle_mesh()), {}, at({}, {6, 1, 6})});
  place(rectangle_mesh(), {}, at({0, 1, -1.1}, {6, 3, 1}) * upright);
  scene.add(DirectionalLight{{0, -0.2, -1}});
  look_down(1);
  const double wanted = level(truth(64).image);
  for (const Reuse& reuse : {direct_reuse, indirect_reuse}) {
    use(reuse);
    for (int frame = 0; frame < 30; ++frame) {
      scene.edit(floor).transform.origin.y = 1e-3 * (frame - 29);
      renderer().advance(scene, settings);
    }
    EXPECT_NEAR(level(next()) / wanted, 1, 0.05) << reuse.name;
  }
}

class Bare : public TakeOnTargets {};
VOXLUME_TEST_ON_EACH_SCHEDULE(Bare);

TEST_P(Bare, AnEmptySceneShowsTheEnvironmentUntilSomethingIsAdded) {
  settings.environment.radiance = white;
  use(all_reuse);
  for (const Projection projection :
       {Projection::perspective, Projection::orthographic, Projection::equirect}) {
    look({0, 0, 3}, {}, 40);
    settings.camera.projection = projection;
    EXPECT_LT(largest_difference(arrive(3, {0.1, 0, 0}), Image(16, 16, white)), 1e-5);
  }
  place(Sphere{2}, {.color = black});
  EXPECT_LT(next().at(8, 8).x, 1e-3);
}

TEST_P(Bare, AFisheyeIsBlankOutsideItsCircle) {
  build_showroom(*this);
  settings.camera.projection = Projection::fisheye;
  use(all_reuse);
  const Image image = arrive(4, {0.05, 0, 0});
  EXPECT_LT(level(image, [](int x, int) { return x < 3 || x > 20; }), 1e-4);
  EXPECT_GT(level(image), 0.01);
}

}  // namespace
}  // namespace voxlume::testing
