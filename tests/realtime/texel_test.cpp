/// The texel and direct modes.
#include "sets.hpp"

namespace voxlume::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr Color chalk{0.8f, 0.8f, 0.8f}, ash{0.5f, 0.5f, 0.5f};

std::uint64_t counted(const Frame& frame, const std::string& name) {
  return std::ranges::find(frame.counts, name, &Count::name)->value;
}

/// The mean luminance of a rectangle of pixels.
double level_in(const Image& image, int left, int top, int width, int height) {
  return level(image,
               [&](int x, int y) { return x >= left && x < left + width && y >= top && y < top + height; });
}

class Viewed : public TakeOnTargets {
 protected:
  explicit Viewed(Mode mode) { settings.sampling.mode = mode; }

  VoxelGrid& grid() { return scene.edit(scene.id_at<VoxelGrid>(0)); }

  /// A walled yard with a roof over one corner, under sun and sky.
  void build_yard() {
    place({{{-8, -1, -8}, {8, 0, 8}, {.color = chalk}},
           {{-8, 0, -8}, {8, 5, -7}, {.color = {0.8f, 0.3f, 0.2f}}},
           {{-8, 0, -8}, {-7, 5, 8}, {.color = {0.3f, 0.8f, 0.4f}}},
           {{-8, 5, -8}, {0, 6, -1}, {.color = chalk}}});
    settings.environment.radiance = Color{0.3f, 0.4f, 0.5f};
    raise_sun(40, 50);
    look({6, 4, 7}, {-3, 1, -4}, 45);
    resize(32, 24);
  }

  /// Seen from above, at two pixels to a voxel, with the origin in the middle.
  void lay_floor() {
    place({{{-16, -1, -16}, {16, 0, 16}, {.color = ash}}}, at({}, grey(1.0 / 16)));
    look_down(1);
    resize(64, 64);
  }

  void raise_sun(float azimuth, float elevation) {
    settings.sun = {.azimuth_degrees = azimuth,
                    .elevation_degrees = elevation,
                    .diameter_degrees = 0.1f,
                    .irradiance = white};
  }

  /// Over the whole, and more loosely in each quarter.
  void expect_truth(const Image& image) {
    const Image wanted = truth(affordable(256)).image;
    EXPECT_NEAR(level(image) / level(wanted), 1, 0.03);
    const int width = image.width / 2, height = image.height / 2;
    for (int i = 0; i < 4; ++i) {
      const auto quarter = [&](const Image& of) {
        return level_in(of, i % 2 * width, i / 2 * height, width, height);
      };
      EXPECT_NEAR(quarter(image) / quarter(wanted), 1, 0.06) << "quarter " << i;
    }
  }
};

class TexelMode : public Viewed {
 protected:
  TexelMode() : Viewed(Mode::texel) { settings.texel.memory_mb = 4; }
};
VOXLUME_TEST_ON_EACH_SCHEDULE(TexelMode);

TEST_P(TexelMode, SettlesOnThePathMode) {
  build_yard();
  expect_truth(next(32));
}

TEST_P(TexelMode, KeepsEveryBounceInABrightRoomAndSavesRays) {
  place({{{-5, -1, -5}, {5, 7, 5}, {.color = chalk}}, {{-1, 6, 1}, {1, 7, 3}, lamp(white * 4)}});
  grid().fill({-4, 0, -4}, {4, 6, 4}, [](Int3) { return Voxel{}; });
  look({0, 3, 3.9}, {0, 2, 0}, 70);
  resize(24, 16);
  const Frame first = draw();
  const Frame settled = draw(48);
  expect_truth(settled.image);
  const auto rays_of_a_sample = [](const Frame& frame) {
    return (frame.rays - 24.0 * 16) / counted(frame, "samples");
  };
  EXPECT_LT(rays_of_a_sample(draw()), 0.9 * rays_of_a_sample(first));
}

TEST_P(TexelMode, LightsMeshesAndWhatMirrorsAndGlassShow) {
  const Mesh sheet = rectangle_mesh();
  place(sheet, {.color = chalk}, at({}, {6, 1, 6}));
  place(sheet, {.color = chalk, .roughness = 0, .metallic = 1}, at({0, 1, -1.2}, {6, 2, 1}) * upright);
  place(Sphere{0.35}, {.color = {0.9f, 0.7f, 0.3f}}, at({0.7, 0.35, 0.2}));
  place(box_mesh(), glass(), at({-0.4, 0.31, 0.6}, grey(0.6)));
  settings.environment.radiance = ash;
  look({0.6, 1.7, 3}, {0, 0.35, 0}, 30);
  resize(32, 24);
  expect_truth(next(32));
}

TEST_P(TexelMode, LightsWhatIsUnderWater) {
  place({{{-16, -1, -16}, {16, 0, 16}, {.color = ash}}, {{-16, 0, -16}, {16, 2, 16}, glass()}});
  settings.environment.radiance = white;
  look({1, 9, 2}, {0, 1, 0}, 30);
  resize(24, 16);
  const double wanted = level(truth(affordable(256)).image);
  EXPECT_NEAR(level(next(48)) / wanted, 1, 0.03 * leniency);
  settings.sampling.mode = Mode::direct;
  EXPECT_NEAR(level(next()) / wanted, 1, 0.1);
}

TEST_P(TexelMode, LightIsEvenAcrossEachTexel) {
  place({{{-1, -1, -1}, {1, 0, 1}, {.color = ash}}});
  scene.add(PointLight{{0.3, 2, -0.2}, white});
  look_down(1);
  resize(64, 64);
  settings.texel.resolution = 4;
  const Image image = next();
  std::set<float> levels;
  for (int y = 0; y < 64; ++y) {
    for (int x = 0; x < 64; ++x) {
      ASSERT_EQ(image.at(x, y), image.at(x & ~7, y & ~7));
      const double under =
          irradiance_from_point({0.3, 2, -0.2}, (x | 7) / 32.0 - 35.0 / 32, (y | 7) / 32.0 - 35.0 / 32);
      ASSERT_NEAR(image.at(x, y).x / (0.5 / pi * under), 1, 0.05);
      levels.insert(image.at(x, y).x);
    }
  }
  EXPECT_EQ(levels.size(), 64);
}

TEST_P(TexelMode, LightGathersWhileTheCameraMovesUntilItCostsNoRays) {
  build_yard();
  settings.texel.samples = 16;
  const Double3 home = *settings.camera.eye;
  Frame frame;
  for (int step = 0; step < 120; ++step) {
    settings.camera.eye = home + Double3{0.4 * (step % 2), 0, 0};
    frame = draw();
  }
  EXPECT_EQ(frame.rays, 32 * 24);
  expect_truth(frame.image);
}

TEST_P(TexelMode, AnEditRefreshesTheLightThatItChangesAndKeepsTheRest) {
  lay_floor();
  grid().set({15, 8, 15}, Voxel::block(0));
  raise_sun(90, 45);
  settings.environment.radiance = Color{0.05f, 0.05f, 0.05f};
  settings.texel.samples = 16;
  const Image before = next(24);
  ASSERT_EQ(counted(draw(), "texels"), 0);

  // Its shadow falls from six to four voxels toward -X.
  grid().fill({0, 5, -12}, {2, 6, -10}, [](Int3) { return Voxel::block(0); });
  const Frame after = draw();
  EXPECT_LT(level_in(after.image, 22, 8, 2, 4), 0.25 * level_in(before, 22, 8, 2, 4));
  EXPECT_LT(counted(after, "texels"), 0.3 * 32 * 32);
  next(8);
  // Once it has been checked, what was far from the edit needs no more samples.
  EXPECT_LT(counted(draw(), "texels"), 0.1 * 32 * 32);
  EXPECT_NEAR(level_in(next(), 0, 48, 32, 16) / level_in(before, 0, 48, 32, 16), 1, 0.01);
}

TEST_P(TexelMode, NoticesChangesFarFromAnEdit) {
  place({{{-16, -1, -16}, {16, 0, 16}, {.color = ash}}, {{0, 12, 0}, {1, 13, 1}, lamp(white * 100)}},
        at({}, grey(1.0 / 16)));
  look_down(0.5);
  resize(32, 32);
  const double lit = level(next(8));
  grid().set({3, 12, 3}, Voxel::block(1));
  arrive(14, {});
  expect_truth(next(16));
  EXPECT_GT(level(next()), 1.9 * lit);
  amplify(*this, 0);
  EXPECT_EQ(level(arrive(14, {})), 0);
}

TEST_P(TexelMode, ShowsNoOldLightAfterASuddenChangeInSightOrOutOfIt) {
  lay_floor();
  raise_sun(0, 90);
  const Camera down = settings.camera;
  const auto expect_sun = [&](float irradiance) {
    EXPECT_LT(largest_difference(next(), Image(64, 64, ash * (irradiance / static_cast<float>(pi)))), 1e-3);
  };
  next(4);
  settings.sun.irradiance = white * 0.5f;
  expect_sun(0.5f);

  settings.camera.eye = Double3{9, 1, 0};
  settings.camera.target = Double3{9, 0, 0};
  next();
  settings.sun.irradiance = white * 0.25f;
  arrive(14, {});
  settings.camera = down;
  expect_sun(0.25f);
}

TEST_P(TexelMode, ALongWalkFitsInTheLeastMemory) {
  place({{{0, -1, -64}, {2048, 0, 64}, {.color = ash}}});
  raise_sun(0, 90);
  settings.texel.memory_mb = 1;
  settings.texel.resolution = 64;
  resize(96, 64);
  // Each frame sees about a thousand new pages, of which there is room for 6,500.
  for (int step = 0; step < 20; ++step) {
    look({8.0 + 32 * step, 4, 0}, {8.0 + 32 * step, 0, 1}, 60);
    ASSERT_LT(largest_difference(next(), Image(96, 64, ash / static_cast<float>(pi))), 1e-3) << step;
  }
}

TEST_P(TexelMode, RefusesAResolutionThatIsNoPowerOfTwo) {
  build_yard();
  settings.texel.resolution = 12;
  EXPECT_THAT([&] { next(); }, ThrowsMessage<Error>(HasSubstr("texel.resolution")));
}

class DirectMode : public Viewed {
 protected:
  DirectMode() : Viewed(Mode::direct) {}
};
VOXLUME_TEST_ON_EACH_SCHEDULE(DirectMode);

TEST_P(DirectMode, HasSunAndAmbientLightAndSwitchesForShadowsAndLighting) {
  lay_floor();
  grid().fill({0, 8, -4}, {4, 9, 4}, [](Int3) { return Voxel::block(0); });
  raise_sun(90, 45);
  settings.environment.radiance = Color{0.1f, 0.1f, 0.1f};
  const double shade = 0.5 * 0.1, sunlit = shade + 0.5 * std::sqrt(0.5) / pi;
  const auto expect_levels = [&](double open, double behind) {
    const Image image = next();
    EXPECT_NEAR(image.at(50, 50).x, open, 1e-4);
    EXPECT_NEAR(image.at(19, 32).x, behind, 1e-4);
  };
  expect_levels(sunlit, shade);
  settings.direct.shadows = false;
  expect_levels(sunlit, sunlit);
  settings.direct.lighting = false;
  expect_levels(0.5, 0.5);
}

TEST_P(DirectMode, MirrorsReflectUnlessThatIsSwitchedOff) {
  place(rectangle_mesh(), {.color = ash, .roughness = 0, .metallic = 1}, at({}, grey(4)));
  place(rectangle_mesh(), lamp({1, 0, 0}), at({2, 2, 0}, grey(4)) * face_down);
  look_down(1);
  const Image image = next();
  EXPECT_NEAR(image.at(12, 8).x, 0.5, 1e-4);
  EXPECT_EQ(image.at(12, 8).y, 0);
  EXPECT_EQ(image.at(3, 8), black);
  settings.direct.reflections = false;
  const Image matte = next();
  EXPECT_EQ(matte.at(12, 8), matte.at(3, 8));
}

TEST_P(DirectMode, DistantThingsFadeIntoTheSky) {
  place(rectangle_mesh(), {.color = {0.2f, 0.2f, 0.2f}}, at({}, grey(4)));
  settings.environment.radiance = ash;
  look({0, 0.1, 3}, {}, 0.1f);
  const auto seen_with = [&](float distance) {
    settings.fog.distance = distance;
    return level(next());
  };
  // The fade begins at half the distance, and is half done at three quarters.
  EXPECT_NEAR(seen_with(7), 0.1, 1e-4);
  EXPECT_NEAR(seen_with(4), 0.3, 0.01);
  EXPECT_NEAR(seen_with(2.5f), 0.5, 1e-4);
}

TEST_P(DirectMode, HasNoNoise) {
  build_yard();
  const Image first = next();
  ++settings.sampling.seed;
  EXPECT_EQ(next().pixels, first.pixels);
}

TEST_P(DirectMode, WhatIsPartlyThereDimsWhatIsBehindItEvenly) {
  place(rectangle_mesh(), {.color = ash}, at({}, grey(8)));
  place(rectangle_mesh(), {.color = black, .opacity = 0.25f}, at({0, 0.5, 0}, grey(8)));
  raise_sun(0, 90);
  look_down(1);
  // The sun's light passes it on the way down and on the way up.
  const Image image = next();
  EXPECT_LT(
      largest_difference(image, Image(image.width, image.height, ash * static_cast<float>(0.75 * 0.75 / pi))),
      1e-4);
}

class EveryMode : public TexelMode {};
VOXLUME_TEST_ON_EACH_SCHEDULE(EveryMode);

TEST_P(EveryMode, LeavesASealedRoomBlack) {
  settings.environment.radiance = white;
  raise_sun(30, 40);
  for (const bool of_voxels : {true, false}) {
    scene = {};
    if (of_voxels) {
      place({{{-3, -3, -3}, {3, 3, 3}, {.color = chalk}}});
      grid().fill({-2, -2, -2}, {2, 2, 2}, [](Int3) { return Voxel{}; });
    } else {
      place(box_mesh(), {.color = chalk}, at({}, grey(4)));
    }
    place(Sphere{0.5}, lamp(white * 50), at({0, 5, 0}));
    for (const Mode mode : {Mode::path, Mode::realtime, Mode::texel, Mode::direct}) {
      settings.sampling.mode = mode;
      look({9, 7, 8}, {}, 60);
      ASSERT_GT(level(next(2)), 0);
      look({1, 1, 1.5}, {-1, -1, -1}, 100);
      EXPECT_EQ(level(next(4)), 0) << "mode " << static_cast<int>(mode) << ", voxels " << of_voxels;
    }
  }
}

TEST_P(EveryMode, LetsNoLightInWhereARayMeetsAnEdge) {
  settings.environment.radiance = white;
  place(box_mesh(), {.color = chalk}, at({}, grey(20)));
  // The pixels on the diagonals look straight at the room's edges.
  look({}, {0, 0, -1}, 120);
  resize(32, 32);
  settings.realtime.antialias = false;
  for (const Mode mode : {Mode::realtime, Mode::texel, Mode::direct}) {
    settings.sampling.mode = mode;
    EXPECT_EQ(level(next(2)), 0) << "mode " << static_cast<int>(mode);
  }
}

TEST_P(EveryMode, GoesDarkAQuarterOfASecondAfterASkylightIsShut) {
  settings.environment.radiance = white;
  place({{{-5, -3, -5}, {5, 3, 5}, {.color = chalk}}});
  grid().fill({-4, -2, -4}, {4, 2, 4}, [](Int3) { return Voxel{}; });
  const auto roof = [&](Voxel voxel) { grid().fill({0, 2, 0}, {3, 3, 3}, [=](Int3) { return voxel; }); };
  look({3, 0, 3}, {-3, -1, -2}, 70);
  resize(32, 18);
  for (const Mode mode : {Mode::realtime, Mode::direct}) {
    settings.sampling.mode = mode;
    roof({});
    const double open = level(next(20));
    ASSERT_GT(open, 0);
    roof(Voxel::block(0));
    EXPECT_LT(level(arrive(7, {})), 0.1 * open) << "mode " << static_cast<int>(mode);
  }
}

TEST_P(EveryMode, HasTheSameBytesOnAnyNumberOfThreads) {
  const auto film = [&](Mode mode, int threads) {
    Take take(options);
    take.options.threads = threads;
    build_showroom(take);
    take.resize(136, 20);
    take.settings.sampling.mode = mode;
    take.settings.texel.memory_mb = 4;
    take.arrive(3, {0.05, 0, 0});
    take.scene.edit(take.scene.id_at<VoxelGrid>(0)).set({0, 0, 0}, Voxel::block(0));
    return take.arrive(2, {}).pixels;
  };
  for (const Mode mode : {Mode::texel, Mode::direct}) EXPECT_EQ(film(mode, 1), film(mode, 5));
}

}  // namespace
}  // namespace voxlume::testing
