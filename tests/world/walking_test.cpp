/// Picking and walking.
#include "world/trials.hpp"

namespace voxlume::testing {
namespace {

/// Where a ray enters a cell's cube, by slabs.
double entry_into(Int3 cell, Double3 origin, Double3 direction) {
  double near = 0, last = Bounds::far;
  for (int axis = 0; axis < 3; ++axis) {
    const double a = (cell[axis] - origin[axis]) / direction[axis], b = a + 1 / direction[axis];
    near = std::max(near, std::min(a, b));
    last = std::min(last, std::max(a, b));
  }
  return near < last ? near : Bounds::far;
}

TEST(Picking, AgreesWithBruteForce) {
  Dice dice;
  for (const int place : {0, far}) {
    std::vector<PlacedVoxel> voxels(120);
    for (PlacedVoxel& voxel : voxels) voxel = {Int3(dice.point(5)) + Int3{place, 0, -place}, rock};
    VoxelGrid grid;
    grid.set(voxels);
    int hits = 0;
    for (int ray = 0; ray < 400; ++ray) {
      const Double3 origin = dice.point(7) + Double3(Int3{place, 0, -place}),
                    along = normalize(dice.point(1));
      double nearest = Bounds::far;
      for (const PlacedVoxel& voxel : voxels)
        nearest = std::min(nearest, entry_into(voxel.cell, origin, along));
      const std::optional<Pick> found = pick(grid, origin, along * 3);
      ASSERT_EQ(found.has_value(), nearest <= 8);
      if (!found) continue;
      ++hits;
      ASSERT_NEAR(found->distance, nearest, 1e-9);
      ASSERT_NEAR(entry_into(found->cell, origin, along), nearest, 1e-9);
      const Double3 from_middle = origin + along * nearest - Double3(found->cell) - Double3{0.5, 0.5, 0.5};
      ASSERT_NEAR(dot(from_middle, Double3(found->normal)), nearest > 0 ? 0.5 : 0, 1e-6);
    }
    EXPECT_GT(hits, 60);
  }
}

TEST(Picking, TakesRaysAlongAxesAndEndlessOnes) {
  VoxelGrid grid;
  grid.set({2, 0, 0}, rock);
  const std::optional<Pick> found = pick(grid, {-1e6, 0.5, 0.5}, {1, 0, 0}, Bounds::far);
  ASSERT_TRUE(found);
  EXPECT_EQ(found->distance, 1e6 + 2);
  EXPECT_EQ(found->normal, (Int3{-1, 0, 0}));
  EXPECT_FALSE(pick(grid, {0, 0.5, 0.5}, {1, 0, 0}, Bounds::far, [](Voxel /*voxel*/) { return false; }));
  EXPECT_THAT([&] { pick(grid, {}, {}); }, fails_with("direction"));
}

/// A player on the plain, facing -Z.
struct Walking : ::testing::Test {
  Walking() {
    player.feet = {0.5, 1, 0.5};
    world.settle(scene, player.eye());
    world.walk({}, 0.01);
  }

  void build(Int3 from, Int3 to, Voxel voxel) {
    for (int x = from.x; x < to.x; ++x) {
      for (int y = from.y; y < to.y; ++y) {
        for (int z = from.z; z < to.z; ++z) world.set({x, y, z}, voxel);
      }
    }
  }

  Scene scene;
  World world{scene, plain(scene), {.distance = 16}};
  Body& player = world.player();
};

TEST_F(Walking, GoesAtItsSpeedInEveryDirection) {
  world.walk({.forward = 1}, 1);
  EXPECT_LT(length(player.feet - Double3{0.5, 1, 0.5 - 4.3}), 1e-3);
  player.yaw_degrees = 45;
  world.walk({.forward = -1, .right = -1}, 1);
  EXPECT_LT(length(player.feet - Double3{0.5, 1, 0.5}), 1e-3);
  EXPECT_TRUE(player.on_ground);
}

TEST_F(Walking, FallsAndJumpsAlongAParabola) {
  world.walk({.jump = true}, std::sqrt(2 * 1.25 / 32));
  EXPECT_NEAR(player.feet.y, 1 + 1.25, 1e-3);
  player = {.feet = {0.5, 1000, 0.5}};
  world.walk({}, 1);
  EXPECT_NEAR(player.feet.y, 1000 - 32 / 2.0, 1e-3);
  for (int i = 0; i < 2; ++i) world.walk({}, 10);
  EXPECT_EQ(player.feet.y, 1) << "however fast, it stops on a floor one block thick";
}

TEST_F(Walking, JumpsOntoOneBlockButNotTwo) {
  build({0, 1, -3}, {1, 2, -1}, rock);
  build({0, 2, -4}, {1, 4, -3}, rock);
  world.walk({.forward = 1}, 1);
  EXPECT_EQ(player.feet, (Double3{0.5, 1, -1 + Body::width / 2}));
  world.walk({.forward = 1, .jump = true}, 3);
  world.walk({}, 1);
  EXPECT_EQ(player.feet, (Double3{0.5, 2, -3 + Body::width / 2}));
}

TEST_F(Walking, SlidesAlongAWallAndPassesADoorOfOneByTwo) {
  build({-1, 1, -1}, {8, 4, 0}, rock);
  build({0, 1, -1}, {1, 3, 0}, {});
  world.walk({.forward = 1}, 1);
  EXPECT_LT(player.feet.z, -3);
  player.feet = {2, 1, 0.5};
  world.walk({.forward = 1, .right = 1}, 1);
  EXPECT_NEAR(player.feet.x, 2 + 4.3 * std::sqrt(0.5), 1e-3);
  EXPECT_EQ(player.feet.z, Body::width / 2);
}

TEST_F(Walking, SwimsUpAndOntoABank) {
  build({0, 1, 0}, {1, 5, 1}, water);
  build({0, 1, -9}, {1, 5, 0}, rock);
  world.walk({.forward = 1, .jump = true}, 2);
  world.walk({}, 1);
  EXPECT_EQ(player.feet.y, 5);
}

TEST_F(Walking, StopsWhereTheWorldIsNotResident) {
  world.walk({.forward = 1, .pace = 100}, 1);
  EXPECT_EQ(player.feet, (Double3{0.5, 1, -32 + Body::width / 2}));
}

TEST_F(Walking, ReachesEightBlocksAndThroughWater) {
  world.set({0, 2, -9}, rock);
  world.set({0, 2, -8}, water);
  EXPECT_FALSE(world.dig());
  EXPECT_FALSE(world.place(lamp));
  player.feet.z = -0.1;
  ASSERT_TRUE(world.place(lamp));
  EXPECT_EQ(world.get({0, 2, -8}), lamp);
  const std::optional<PlacedVoxel> undo = world.dig();
  ASSERT_TRUE(undo);
  EXPECT_EQ(world.get({0, 2, -8}), Voxel{});
  world.set(undo->cell, undo->voxel);
  world.settle(scene, player.eye());
  EXPECT_EQ(scene.get(world.grid()).get({0, 2, -8}), lamp);
}

TEST_F(Walking, PlacesNoBlockInsideThePlayer) {
  player.pitch_degrees = -90;
  EXPECT_FALSE(world.place(rock));
  world.walk({.jump = true}, 0.28);
  EXPECT_TRUE(world.place(rock));
  world.walk({}, 1);
  EXPECT_EQ(player.feet.y, 2);
}

TEST(RandomPlay, NeverPutsThePlayerInABlockAndIsTheSameFarAway) {
  const auto play = [](Int3 origin) {
    Scene scene;
    World world(scene, hillocks(scene, origin), {.distance = 24});
    Body& player = world.player();
    player.feet = Double3(origin) + Double3{0.5, 35, 0.5};
    std::vector<Double3> trail;
    Dice dice;
    int edits = 0;
    for (int step = 0; step < 300; ++step) {
      world.settle(scene, player.eye());
      player.yaw_degrees = dice.real(0, 360);
      player.pitch_degrees = dice.real(-90, 20);
      world.walk({.forward = 1, .jump = step % 3 == 0, .pace = dice.real(0, 3)}, dice.real(0, 0.15));
      if (step % 2 == 0 ? world.place(rock) : world.dig()) ++edits;
      for (int i = 0; i < 27; ++i) {
        const Double3 point =
            player.feet + Double3(Int3{i % 3 - 1, i / 9, i / 3 % 3 - 1}) * Double3{0.299, 0.899, 0.299};
        const Voxel voxel =
            world.get(Int3(Double3{std::floor(point.x), std::floor(point.y), std::floor(point.z)}));
        EXPECT_TRUE(!voxel || voxel == water) << "step " << step;
      }
      trail.push_back(player.feet - Double3(origin));
    }
    EXPECT_GT(edits, 100);
    return trail;
  };
  EXPECT_EQ(play({}), play({far, 0, -far}));
}

}  // namespace
}  // namespace voxlume::testing
