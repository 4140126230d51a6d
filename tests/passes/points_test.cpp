/// The five points of a real frame, through the public API alone.
#include "bench.hpp"
#include "probes.hpp"
#include "probes_passes.hpp"

namespace voxlume::testing {
namespace {

/// The camera looks straight down from 3 above a matte floor, which is all that a white sky lights.
class Points : public OnEachTarget {
 protected:
  void SetUp() override {
    OnEachTarget::SetUp();
    if (IsSkipped()) return;
    renderer = Renderer(target_options());
    scene.settings = {
        .camera = {.eye = Double3{0, 3, 0}, .target = Double3{}, .up = {0, 0, -1}, .fov_degrees = 2},
        .film = {.width = 24, .height = 16, .tonemap = ToneMap::none},
        .sampling = {.mode = Mode::realtime, .spp = 4},
        .environment = {.radiance = gray(1)},
        .ground = {.mode = GroundMode::off}};
    scene.add(Object{scene.add(box_mesh()), scene.add(Material{.color = gray(0.5)}),
                     Transform::translate({0, -0.5, 0}) * Transform::scale({4, 1, 4})});
  }

  /// The mean of a picture that owes nothing to the last.
  Double3 draw(const std::vector<Pass>& list) {
    renderer.passes() = list;
    renderer.forget();
    const Image image = renderer.render(scene).image;
    Double3 sum;
    for (const Color pixel : image.pixels) sum = sum + Double3(pixel);
    return sum / static_cast<double>(image.pixels.size());
  }

  static Pass stretching(PassPoint after, const char* buffer, Stretch by) {
    return {.code = &passes::stretch, .after = after, .writes = {buffer}, .parameters = by};
  }

  Scene scene;
  Renderer renderer{{.device = DeviceKind::cpu}};
};
VOXLUME_TEST_ON_EACH_TARGET(Points);

TEST_P(Points, BuffersHoldWhatTheCameraSees) {
  scene.settings.sampling.scale = 0.5f;
  for (const auto& [point, buffer, expected] : {std::tuple{PassPoint::visibility, "depth", 3.0},
                                                {PassPoint::visibility, "motion", 0},
                                                {PassPoint::shading, "albedo", 0.5},
                                                {PassPoint::shading, "normal", 0},
                                                {PassPoint::denoiser, "position", 0}}) {
    const Double3 seen = draw({{&passes::describe, point, {buffer}, {"seen"}},
                               {&passes::describe, PassPoint::glass, {"seen"}, {"color"}}});
    EXPECT_NEAR(seen.x, expected, 0.02) << buffer;
    EXPECT_NEAR(seen.y, 12, 1e-3);
    EXPECT_NEAR(seen.z, 8, 1e-3);
  }
}

TEST_P(Points, WhatAPassWritesReachesThePictureOnceInEachFrame) {
  scene.settings.sampling.spp = 8;
  for (const auto& [point, buffer] : {std::pair{PassPoint::shading, "diffuse"},
                                      {PassPoint::shading, "albedo"},
                                      {PassPoint::denoiser, "diffuse"},
                                      {PassPoint::glass, "color"}}) {
    const Double3 mean = draw({stretching(point, buffer, {0.25f, 0})});
    EXPECT_NEAR(mean.x / mean.y, 0.25, 0.01) << buffer << " at " << static_cast<int>(point);
    EXPECT_NEAR(mean.y, 0.5, 0.05);
  }
}

TEST_P(Points, ABufferThatAPassReplacesIsTheOneThatLaterStagesRead) {
  // Moving red by half of the width leaves none on the left.
  for (const auto& [point, buffer] : {std::pair{PassPoint::shading, "albedo"},
                                      {PassPoint::denoiser, "diffuse"},
                                      {PassPoint::glass, "color"}}) {
    const Double3 mean = draw({{&passes::shift, point, {buffer}, {buffer}, 12}});
    EXPECT_NEAR(mean.x / mean.y, 0.5, 0.05) << buffer;
  }
}

TEST_P(Points, ShowingRunsThePassesAfterTheToneMapAtTheFilmsSize) {
  scene.settings.sampling.scale = 0.5f;
  renderer.passes() = {{&passes::describe, PassPoint::tone_map, {"color"}, {"color"}},
                       stretching(PassPoint::tone_map, "color", {0, 0.2f})};
  renderer.advance(scene, scene.settings);
  Bitmap bitmap;
  renderer.show(bitmap);
  EXPECT_TRUE(bitmap.pixels == Bitmap(24, 16, {51, 255, 255, 255}).pixels);
}

TEST_P(Points, AStillRunsThePassesOnItsColour) {
  scene.settings.sampling = {.spp = 4, .denoise = Denoise::off};
  const Double3 mean = draw(
      {stretching(PassPoint::glass, "color", {0.25f, 0}), stretching(PassPoint::shading, "albedo", {0, 0})});
  EXPECT_NEAR(mean.x / mean.y, 0.25, 1e-4);
}

}  // namespace
}  // namespace voxlume::testing
