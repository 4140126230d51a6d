/// Paging, editing, picking, walking and saving, with no renderer.
#include <voxlume/world.hpp>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <iterator>
#include <random>
#include <thread>

#include "support/files.hpp"
#include "world/hillocks.hpp"

namespace voxlume::testing {
namespace {

namespace fs = std::filesystem;

constexpr int far = 29'000'000;

class Dice {
 public:
  int whole(int from, int to) { return from + static_cast<int>(random_() % (to - from)); }
  double real(double from, double to) { return from + (to - from) * random_() * 0x1p-32; }
  Double3 point(double reach) { return {real(-reach, reach), real(-reach, reach), real(-reach, reach)}; }

 private:
  std::mt19937 random_{1};
};

/// A floor of rock whose top is at y = 1.
Generator plain(Scene& scene) {
  Generator generator = hillocks(scene);
  generator.make = [](Column& column) {
    column.fill(column.lower(), column.lower() + Int3{Column::side, 1, Column::side}, rock);
  };
  return generator;
}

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

std::string contents(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

/// No file of this process can grow beyond `bytes`. A write that tries kills it, or else fails.
void limit_files(rlim_t bytes, bool kills) {
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  limit.rlim_cur = std::min(bytes, limit.rlim_max);
  setrlimit(RLIMIT_FSIZE, &limit);
  std::signal(SIGXFSZ, kills ? +[](int /*signal*/) { std::raise(SIGKILL); } : SIG_IGN);
}

/// A world that has saved one edit, and has another in memory.
struct Saving : ::testing::Test {
  static constexpr Int3 first{-1, 5, 2}, second{far, 1000, 3};

  Saving() {
    world.set(first, lamp);
    world.save(path);
    old_bytes = contents(path);
    world.set(second, water);
  }

  /// What a new world finds in those two cells.
  std::pair<Voxel, Voxel> reloaded(const std::function<Generator(Scene&)>& generator = plain) const {
    Scene other;
    World fresh(other, generator(other));
    fresh.load(path);
    return {fresh.set(first, {}).voxel, fresh.set(second, {}).voxel};
  }

  /// Runs `child` in a process of its own and `meanwhile` in this one, and expects the former to be killed.
  static void kill_in(const std::function<void()>& child, const std::function<void(pid_t)>& meanwhile) {
    const pid_t process = fork();
    ASSERT_GE(process, 0);
    if (process == 0) {
      [&]() noexcept { child(); }();
      _exit(0);
    }
    meanwhile(process);
    int status = 0;
    waitpid(process, &status, 0);
    EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
  }

  Scratch scratch;
  fs::path path = scratch / "a.world";
  Scene scene;
  World world{scene, plain(scene), {.seed = -2, .distance = 8}};
  std::string old_bytes;
};

TEST_F(Saving, WritesTheBytesThatTheManualGives) {
  using namespace std::string_literals;
  // The checksum is from Python's zlib.crc32.
  EXPECT_EQ(old_bytes, "VOXWORLD\1\0\0\0\10\0\0\0hillocks\1\0\0\0\xfe\xff\xff\xff\xff\xff\xff\xff"s +
                           std::string(40, '\0') +
                           "\3\0\0\0\4\0\0\0rock\5\0\0\0water\4\0\0\0lamp\1\0\0\0\0\0\0\0"s +
                           "\xff\xff\xff\xff\5\0\0\0\2\0\0\0\3\0\0\0"s + "\xa9\xf7\x46\x3a"s);
}

TEST_F(Saving, KeepsTheSeedAndThePlayer) {
  world.player() = {.feet = {far + 0.25, 7, -3}, .yaw_degrees = 12, .pitch_degrees = -34};
  world.save(path);
  EXPECT_FALSE(world.has_unsaved_edits());
  World other(scene, plain(scene));
  other.load(path);
  EXPECT_EQ(other.options().seed, -2);
  EXPECT_EQ(other.player(), world.player());
}

TEST_F(Saving, InTheBackgroundLeavesLaterEditsUnsaved) {
  const std::shared_future<void> done = world.save_in_background(path);
  world.set(first, rock);
  done.get();
  EXPECT_TRUE(world.has_unsaved_edits());
  EXPECT_EQ(reloaded(), std::pair(lamp, water));
}

TEST_F(Saving, KilledAtAnyByteLeavesTheOldWorld) {
  for (std::size_t bytes = 0; bytes < old_bytes.size() + 16; bytes += 7) {
    kill_in(
        [&] {
          limit_files(bytes, true);
          world.save(path);
        },
        [](pid_t /*child*/) {});
    ASSERT_EQ(contents(path), old_bytes);
  }
  world.save(path);
  EXPECT_EQ(reloaded(), std::pair(lamp, water));
}

TEST_F(Saving, KilledAtAnyMomentLeavesTheOldWorldOrTheNew) {
  for (int trial = 0; trial < 12; ++trial) {
    scratch.write("a.world", old_bytes);
    kill_in(
        [&] {
          for (;; ++world.player().yaw_degrees) world.save(path);
        },
        [&](pid_t child) {
          std::this_thread::sleep_for(std::chrono::microseconds(trial * trial * 50));
          kill(child, SIGKILL);
        });
    EXPECT_EQ(reloaded(), std::pair(lamp, contents(path) == old_bytes ? Voxel{} : water));
  }
}

TEST_F(Saving, OnAFullDiskIsAnErrorThatKeepsTheEdits) {
  limit_files(50, false);
  const std::shared_future<void> done = world.save_in_background(path);
  done.wait();
  limit_files(RLIM_INFINITY, false);
  EXPECT_THAT([&] { done.get(); }, fails_with("cannot save " + path.string() + ": File too large"));
  EXPECT_EQ(contents(path), old_bytes);
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch.folder()), {}), 1);
  EXPECT_TRUE(world.has_unsaved_edits());
  world.save(path);
  EXPECT_EQ(reloaded(), std::pair(lamp, water));
}

TEST_F(Saving, ADamagedOrNewerSaveIsRefusedAndLeftUntouched) {
  const auto expect_refused = [&](const std::string& bytes, const std::string& cause) {
    fs::remove(path);
    scratch.write("a.world", bytes);
    EXPECT_THAT([&] { world.load(path); }, fails_with(cause));
    EXPECT_THAT([&] { world.save(path); }, fails_with(cause));
    EXPECT_EQ(contents(path), bytes);
  };
  for (std::size_t i = 0; i < old_bytes.size(); ++i) {
    expect_refused(old_bytes.substr(0, i), "damaged");
    std::string changed = old_bytes;
    changed[i] ^= 2;
    expect_refused(changed, i / 4 == 2 ? "needs a newer Voxlume" : "damaged");
  }
  EXPECT_EQ(world.get(second), water);
  EXPECT_TRUE(world.has_unsaved_edits());
}

TEST_F(Saving, ReplacesNoSaveOfAnotherWorld) {
  World other(scene, plain(scene));
  EXPECT_THAT([&] { other.save(path); }, fails_with("has not loaded"));
  other.load(path);
  world.save(path);
  EXPECT_THAT([&] { other.save(path); }, fails_with("has not loaded"));
  EXPECT_EQ(reloaded(), std::pair(lamp, water));
}

TEST_F(Saving, GoesThroughALinkAgainAndAgain) {
  fs::remove(path);
  fs::create_symlink(path, scratch / "link");
  for (int i = 0; i < 2; ++i) world.save(scratch / "link");
  EXPECT_EQ(reloaded(), std::pair(lamp, water));
}

TEST_F(Saving, KnowsBlocksByNameAndItsGeneratorByVersion) {
  const auto with = [&](void (*change)(Generator&)) {
    return reloaded([&](Scene& other) {
      Generator generator = plain(other);
      change(generator);
      return generator;
    });
  };
  EXPECT_EQ(with([](Generator& g) { std::swap(g.blocks[1], g.blocks[2]); }).first, Voxel::block(1));
  EXPECT_THAT([&] { with([](Generator& g) { g.blocks.pop_back(); }); }, fails_with("block \"lamp\""));
  EXPECT_THAT([&] { with([](Generator& g) { g.version = 2; }); }, fails_with("version 1 of \"hillocks\""));
}

}  // namespace
}  // namespace voxlume::testing
