/// What frames keep of those before them, and what they must not.

#include "sets.hpp"

namespace voxlume::testing {
namespace {

int frames_in(double seconds, const Settings& settings) {
  return static_cast<int>(seconds * settings.sampling.fps);
}

/// How far `now` has come on the way from one picture to another, from 0 to 1.
double progress(const Image& from, const Image& now, const Image& to) {
  double come = 0, whole = 0;
  for (std::size_t i = 0; i < now.pixels.size(); ++i) {
    const Double3 way(to.pixels[i] - from.pixels[i]);
    come += dot(Double3(now.pixels[i] - from.pixels[i]), way);
    whole += dot(way, way);
  }
  return come / whole;
}

class SealedRoom : public TakeOnTargets {
 protected:
  SealedRoom() {
    settings.environment.radiance.reset();
    settings.sun.azimuth_degrees = 30;
    scene.add(PointLight{{0.3, 0.4, 1.6}, white});
    place(Sphere{0.2}, lamp(white * 20), at({-1.6, 0.5, 0}));
    // The floor runs on under the walls, so that lit and dark places lie in one plane.
    place(rectangle_mesh(), {}, at({0, 0.013, 0}, {12, 1, 12}));
    resize(40 / leniency, 24 / leniency);
  }

  void expect_black_inside() {
    for (const Reuse& reuse : {usual_reuse, all_reuse}) {
      SCOPED_TRACE(reuse.name);
      use(reuse);
      look({0.1, 0.6, 0.8}, {0, 0.1, -1}, 80);
      const Image dark(settings.film.width, settings.film.height);
      EXPECT_EQ(largest_difference(next(4), dark), 0);

      look({0.2, 0.6, 1.9}, {0, 0.1, 0}, 80);
      const double outside = level(next(8));
      ASSERT_GT(outside, 0.1);
      // Back through the wall, to look at its foot. A thousandth is less than 8 bits show.
      look({0.1, 0.6, 0.1}, {0, 0.1, 1}, 80);
      for (int frame = 0; frame < 4; ++frame)
        EXPECT_LT(largest_difference(next(), dark), 1e-3 * outside) << "frame " << frame << " after the jump";
    }
  }
};
VOXLUME_TEST_ON_EACH_SCHEDULE(SealedRoom);

TEST_P(SealedRoom, OfThinWallsStaysBlack) {
  place(box_mesh(), {}, at({0, 0.5, 0}, {2.07, 1.5, 2.07}));
  expect_black_inside();
}

TEST_P(SealedRoom, OfVoxelsStaysBlack) {
  VoxelGrid grid;
  grid.fill({-9, -2, -9}, {9, 10, 9}, [](Int3) { return Voxel::color(230, 230, 230); });
  grid.fill({-8, -1, -8}, {8, 9, 8}, [](Int3) { return Voxel{}; });
  place(scene.add(grid), {}, at({}, grey(0.125)));
  expect_black_inside();
}

TEST_P(SealedRoom, BesideALitOneGetsNothingFromTheCache) {
  scene = {};
  build_room(*this);
  // Cells of the walls reach both sides of this floor.
  place(rectangle_mesh(), {}, at({0, 0.1, 0}, {7, 1, 7}));
  scene.add(PointLight{{0, 2, 0}});
  settings.realtime.cache = Switch::on;
  look({0, 0.3, 2.9}, {0, 0.3, 0}, 70);
  const double lit = level(next(24 / leniency));
  ASSERT_GT(lit, 0.01);
  look({0, -0.1, 2.9}, {0, -0.1, 0}, 70);
  EXPECT_LT(largest_difference(next(3), Image(36, 24)), 1e-3 * lit);
}

class History : public TakeOnFastest {};

TEST_F(History, ALampHasFadedAQuarterOfASecondAfterItIsSwitchedOff) {
  // Old light could go on bouncing in the cache.
  build_room(*this);
  place(Sphere{0.8}, glass(), at({0.3, -1, -0.3}));
  const Id<PointLight> point = scene.add(PointLight{{0, 0.5, 0.5}, white * 2});
  const Id<Material> glow = scene.add(lamp(white));
  const Id<Object> panel =
      scene.add(Object{scene.add(rectangle_mesh()), glow, at({0, 2.9, 1}, grey(2.5)) * face_down});

  const auto fades = [&](const char* name, float fps, const Reuse& reuse, const std::function<void()>& off) {
    SCOPED_TRACE(::testing::Message() << name << " at " << fps << " frames a second, with " << reuse.name);
    settings.sampling.fps = fps;
    use(reuse);
    renderer().forget();
    const double lit = level(next(20 / leniency));
    ASSERT_GT(lit, 0.02);
    off();
    for (int wait = 0; wait < 2; ++wait) EXPECT_LT(level(next(frames_in(0.25, settings))), 0.1 * lit);
  };
  scene.edit(panel).visible = false;
  for (const float fps : {30.0f, 60.0f}) {
    const Reuse& reuse = fps == 30 ? all_reuse : usual_reuse;
    scene.edit(point).visible = true;
    fades("a point", fps, reuse, [&] { scene.edit(point).visible = false; });
    scene.edit(panel).visible = true;
    scene.edit(glow).emission = white;
    fades("a dimmed panel", fps, reuse, [&] { scene.edit(glow).emission = white * 1e-3f; });
    scene.edit(glow).emission = white;
    fades("a hidden panel", fps, fps == 30 ? usual_reuse : all_reuse,
          [&] { scene.edit(panel).visible = false; });
  }
}

TEST_F(History, EachEditShowsInTheNextFrameAndIsDoneInASecond) {
  const Id<Material> paint = scene.add(Material{.color = {0.8f, 0.1f, 0.1f}});
  const Id<Mesh> box = scene.add(box_mesh());
  const Id<Bitmap> tiles = scene.add(Bitmap(1, 1, {255, 255, 255, 255}));
  place(rectangle_mesh(), {.color_texture = {.bitmap = tiles}}, at({}, {4, 1, 4}));
  VoxelGrid grid;
  grid.set({0, 0, 0}, Voxel::color(0, 0, 255));
  const Id<VoxelGrid> voxels = scene.add(grid);
  place(voxels, {}, at({0, 0.01, 0}, {0.5, 0.1, 0.5}));
  const Id<PointLight> light = scene.add(PointLight{{0, 2, 0}, white * 6});
  look_down(1);
  resize(24 / leniency, 24 / leniency);

  Id<Object> thing;
  const std::pair<const char*, std::function<void()>> edits[] = {
      {"add", [&] { thing = scene.add(Object{box, paint, at({-0.5, 0.1, -0.5}, {0.7, 0.1, 0.7})}); }},
      {"move", [&] { scene.edit(thing).transform.origin.z = 0.5; }},
      {"hide", [&] { scene.edit(thing).visible = false; }},
      {"show", [&] { scene.edit(thing).visible = true; }},
      {"paint", [&] { scene.edit(paint).color = {0.1f, 0.8f, 0.1f}; }},
      {"make glass",
       [&] { scene.edit(paint) = {.color = {0.9f, 0.3f, 0.9f}, .transmission = 1, .thin = true}; }},
      {"make a lamp", [&] { scene.edit(paint) = lamp({1, 1, 0}); }},
      {"reshape", [&] { scene.edit(box) = sphere_mesh(); }},
      {"remove", [&] { scene.remove(thing); }},
      {"set a voxel", [&] { scene.edit(voxels).set({0, 0, -1}, Voxel::color(255, 0, 0)); }},
      {"clear a voxel", [&] { scene.edit(voxels).set({0, 0, 0}, {}); }},
      {"repaint a bitmap", [&] { scene.edit(tiles).at(0, 0) = {255, 160, 90, 255}; }},
      {"move a light", [&] { scene.edit(light).position = {1, 1, 0}; }},
      {"dim a light", [&] { scene.edit(light).intensity = white * 2; }},
      {"add a beam", [&] { scene.add(DirectionalLight{}); }},
      {"light the sky", [&] { settings.environment.radiance = white; }},
      {"let fog in", [&] { settings.fog = {.density = 1, .color = black}; }}};
  // As if at rest for long.
  const auto settle = [&] {
    renderer().forget();
    return next(16);
  };
  Image before = settle();
  for (const auto& [name, edit] : edits) {
    edit();
    const Image first = next(), soon = next(frames_in(1, settings)), after = settle();
    EXPECT_GT(progress(before, first, after), 0.15) << name;
    EXPECT_GT(progress(before, soon, after), 0.85) << name;
    before = after;
  }
}

/// A change of under one step in 255 cannot be seen.
TEST_F(History, AStillPictureDoesNotFlicker) {
  build_showroom(*this);
  resize(48 / leniency, 32 / leniency);
  settings.film.filter = Film{}.filter;
  settings.film.tonemap = Film{}.tonemap;
  for (const float scale : {1.0f, 0.5f}) {
    settings.sampling.scale = scale;
    renderer().forget();
    next(frames_in(2, settings));
    Bitmap last, now;
    renderer().show(last);
    double squares = 0, count = 0;
    for (int frame = 0; frame < 8; ++frame, std::swap(last, now)) {
      renderer().advance(scene, settings);
      renderer().show(now);
      for (std::size_t i = 0; i < now.pixels.size(); ++i, ++count)
        squares += std::pow(now.pixels[i].g - last.pixels[i].g, 2);
    }
    EXPECT_LT(std::sqrt(squares / count), 1) << "at scale " << scale;
  }
}

/// A red slab crosses a grey floor at a pixel a frame, with its shadow beside it. What it uncovers is new to
/// the camera and must be right at once. Its shadow has as long to fade as a lamp has.
TEST_F(History, AMovingOccluderLeavesNoGhost) {
  constexpr int side = 32;
  constexpr double pixel = 2.0 / side;
  place(rectangle_mesh(), {.color = white * 0.5f}, at({}, {8, 1, 8}));
  const Id<Object> slab =
      scene.add(Object{scene.add(rectangle_mesh()), scene.add(Material{.color = {1, 0, 0}, .unlit = true}),
                       at({-0.75, 1, -0.5}, {0.5, 1, 0.5})});
  settings.sun = {
      .azimuth_degrees = 180, .elevation_degrees = 45, .diameter_degrees = 5, .irradiance = white * 9};
  look_down(2);
  resize(side, side);
  const double floor = 0.5 / pi * 9 * std::sqrt(0.5);
  Image image = next(30);
  constexpr int steps = 20;
  for (int step = 0; step < steps; ++step) {
    scene.edit(slab).transform.origin.x += pixel;
    image = next();
  }
  // The slab now starts at column `steps`, in rows 4 to 11, and its shadow in rows 20 to 27.
  EXPECT_LT(image.at(steps + 4, 8).y, 0.01);
  EXPECT_LT(level(image, [](int x, int y) { return x > steps + 4 && x < steps + 7 && y / 4 == 6; }), floor);
  for (int x = 0; x < steps - 1; ++x) {
    const auto column = [&](int top) {
      return level(image, [&](int at_x, int y) { return at_x == x && y >= top && y < top + 4; }) / floor;
    };
    EXPECT_NEAR(column(6), 1, 0.03) << steps - x << " pixels behind the slab";
    if (steps - x > frames_in(0.25, settings)) {
      EXPECT_NEAR(column(22), 1, 0.1) << steps - x << " pixels behind its shadow";
    }
  }
}

TEST_F(History, IsGoneAfterForgetOrAnotherScene) {
  build_showroom(*this);
  use(all_reuse);
  const Image first = next(3);
  EXPECT_NE(next(3).pixels, first.pixels);
  renderer().forget();
  EXPECT_EQ(next(3).pixels, first.pixels);

  Take other;
  build_corner(other);
  renderer().advance(other.scene, settings);
  EXPECT_EQ(next(3).pixels, first.pixels);
}

TEST_F(History, OutlivesAStillOfThePathMode) {
  build_showroom(*this);
  const Image unbroken = next(4);
  renderer().forget();
  next(2);
  Settings still = settings;
  still.sampling = {.spp = 1, .denoise = Denoise::builtin};
  renderer().render(scene, still);
  EXPECT_EQ(next(2).pixels, unbroken.pixels);
}

}  // namespace
}  // namespace voxlume::testing
