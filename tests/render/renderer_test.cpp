/// How a renderer starts, stops and follows its scene.
#include "closed_form.hpp"

namespace voxlume::testing {
namespace {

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
