/// Saves, whole, killed and damaged.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <iterator>
#include <thread>

#include "world/trials.hpp"

namespace voxlume::testing {
namespace {

namespace fs = std::filesystem;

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
