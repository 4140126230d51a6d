/// Paging and editing, with no renderer.
#include <atomic>
#include <thread>

#include "world/trials.hpp"

namespace voxlume::testing {
namespace {

void page_until_whole(World& world, Scene& scene, Double3 eye) {
  while (world.page(scene, eye) < world.options().distance) std::this_thread::yield();
}

TEST(World, RandomEditsAgreeWithAPlainArrayThroughPagingAndSaves) {
  // Across the corner of four columns and the border between two layers of chunks.
  constexpr Int3 size{8, 36, 8};
  constexpr std::array voxels{Voxel{}, rock, water, lamp, Voxel::color(1, 2, 3)};
  for (const int origin : {0, -far}) {
    const Scratch scratch;
    Scene scene;
    World world(scene, hillocks(scene), {.seed = 5, .distance = 8});
    const auto cell_at = [&](int i) {
      return Int3{origin - 4 + i % size.x, i / (size.x * size.z), origin - 4 + i / size.x % size.z};
    };
    const Double3 home(Int3{origin, 0, origin});
    std::vector<Voxel> cells(std::size_t{size.x} * size.y * size.z);
    for (int i = 0; i < std::ssize(cells); ++i) cells[i] = hillocks_at(cell_at(i), 5);

    Dice dice;
    for (int round = 0; round < 8; ++round) {
      if (round % 2 == 1) world.settle(scene, home + Double3{500, 0, 500});
      for (int edit = 0; edit < 60; ++edit) {
        const int i = dice.whole(0, static_cast<int>(cells.size()));
        const Voxel voxel = voxels[dice.whole(0, voxels.size())];
        ASSERT_EQ(world.set(cell_at(i), voxel).voxel, std::exchange(cells[i], voxel));
      }
      if (round % 3 == 2) {
        world.save(scratch / "save");
        scene = {};
        world = World(scene, hillocks(scene), {.distance = 8});
        world.load(scratch / "save");
      }
      round % 4 < 2 ? world.settle(scene, home) : page_until_whole(world, scene, home);
      const VoxelGrid& shown = scene.get(world.grid());
      for (int i = 0; i < std::ssize(cells); ++i)
        ASSERT_TRUE(world.get(cell_at(i)) == cells[i] && shown.get(cell_at(i)) == cells[i])
            << round << " " << i;
    }
  }
}

TEST(World, SettlingLeavesExactlyTheColumnsWithinTheDistance) {
  Scene scene;
  World world(scene, plain(scene), {.distance = 20});
  // From the middle of a column, its sides are 16 away and its corners 22.6.
  for (const auto& [distance, columns] : {std::pair{20, 5}, {23, 9}, {16, 1}}) {
    world.set_distance(distance);
    world.settle(scene, {16 + 64.0 * distance, 0, -16});
    EXPECT_EQ(scene.get(world.grid()).count(), columns * 32 * 32);
  }
  const std::uint64_t revision = scene.revision();
  world.settle(scene, {16 + 64.0 * 16, 0, -16});
  EXPECT_EQ(scene.revision(), revision) << "a renderer has nothing to do";
}

TEST(World, PagingMakesColumnsOnOtherThreadsAndNeverWaitsForThem) {
  Scene scene;
  Generator generator = plain(scene);
  std::atomic<bool> allowed = false, on_this_thread = false;
  generator.make = [&, make = generator.make, caller = std::this_thread::get_id()](Column& column) {
    if (std::this_thread::get_id() == caller) on_this_thread = true;
    if (!on_this_thread) allowed.wait(false);
    make(column);
  };
  World world(scene, generator, {.distance = 40});
  EXPECT_EQ(world.page(scene, {}), 0);
  EXPECT_FALSE(world.is_resident({}));
  allowed = true;
  allowed.notify_all();
  page_until_whole(world, scene, {});
  EXPECT_FALSE(on_this_thread);
  for (const Int3 cell : {Int3{39, 0, 0}, Int3{-39, 0, 0}, Int3{-27, 0, 27}})
    EXPECT_EQ(scene.get(world.grid()).get(cell), rock);
}

TEST(World, AFlightKeepsFewColumnsAndPacingMakesNone) {
  Scene scene;
  Generator generator = plain(scene);
  generator.height = 1;
  World world(scene, generator, {.distance = 32});
  const VoxelGrid& shown = scene.get(world.grid());
  for (int x = 0; x < 1000; x += 4) {
    page_until_whole(world, scene, Double3(Int3{x, 0, x / 2}));
    ASSERT_LE(shown.chunks().size(), 36) << "nothing stays more than 48 beyond the distance";
  }
  const Int3 behind{996 - 31, 0, 498};
  const auto chunk = shown.chunks().at({behind.x >> 5, 0, behind.z >> 5});
  for (const double x : {1030, 996}) page_until_whole(world, scene, {x, 0, 498});
  EXPECT_EQ(shown.chunks().at({behind.x >> 5, 0, behind.z >> 5}), chunk);
}

TEST(World, AGeneratorsFailureReachesTheCaller) {
  Scene scene;
  World world(scene, {.make = [](Column& /*column*/) { throw Error("no land"); }}, {.distance = 1});
  EXPECT_THAT([&] { world.settle(scene, {}); }, fails_with("no land"));
  EXPECT_THAT([&] { page_until_whole(world, scene, {}); }, fails_with("no land"));
}

TEST(World, RefusesWhatIsOutOfRange) {
  Scene scene;
  Generator twice = plain(scene);
  twice.blocks[1].name = "rock";
  EXPECT_THAT([&] { World(scene, twice); }, fails_with("named \"rock\""));
  EXPECT_THAT([&] { World(scene, {}); }, fails_with("needs a function"));
  EXPECT_THAT([&] { World(scene, plain(scene), {.distance = 2049}); }, fails_with("1 to 2048"));
  EXPECT_TRUE(scene.all<Object>().empty());

  World world(scene, plain(scene), {.distance = 8});
  EXPECT_THAT([&] { world.settle(scene, {4e7, 0, 0}); }, fails_with("outside the world"));
  EXPECT_THAT([&] { world.page(scene, {0, 0, NAN}); }, fails_with("outside the world"));
  EXPECT_THAT([&] { world.set({0, -1, 0}, rock); }, fails_with("outside the world"));
  EXPECT_THAT([&] { world.set({World::limit, 0, 0}, rock); }, fails_with("outside the world"));
  EXPECT_THAT([&] { world.set({}, Voxel::block(3)); }, fails_with("no block 3"));
  EXPECT_THAT([&] { world.walk({.forward = NAN}, 1); }, fails_with("finite"));
  EXPECT_FALSE(world.has_unsaved_edits());
  world.settle(scene, {World::limit, 0, -World::limit});
  EXPECT_EQ(scene.get(world.grid()).count(), 32 * 32);
}

}  // namespace
}  // namespace voxlume::testing
