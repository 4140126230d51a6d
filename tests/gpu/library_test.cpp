/// The library, with the stand-in driver loaded before it can find another.
#include <dlfcn.h>
#include <gtest/gtest.h>

#include <cstring>

#include <voxlume/renderer.hpp>

#include "device/targets.hpp"
#include "driver/counts.hpp"
#include "places.hpp"
#include "probes_passes.hpp"
#include "render/ray_query.hpp"

namespace voxlume::testing {
namespace {

stand_in::Counts& load_stand_in() {
  void* library = dlopen((stand_in_folder() + "/libcuda.so.1").c_str(), RTLD_NOW);
  if (library == nullptr) throw std::runtime_error(dlerror());
  return *static_cast<stand_in::Counts*>(dlsym(library, "stand_in_counts"));
}

bool same_bytes(const Frame& a, const Frame& b) {
  return a.rays == b.rays && a.image.pixels.size() == b.image.pixels.size() &&
         std::memcmp(a.image.pixels.data(), b.image.pixels.data(), a.image.pixels.size() * sizeof(Color)) ==
             0;
}

class Library : public ::testing::Test {
 protected:
  static constexpr std::size_t least_wave = 1 << 14;

  /// Voxels, instances, a sphere and a lamp under the sun, before a camera that frames them.
  void SetUp() override {
    counts = {};
    VoxelGrid voxels;
    voxels.fill({}, {8, 2, 8}, [](Int3 cell) { return Voxel::color(cell.x * 30, 200, cell.z * 30); });
    grid = scene.add(voxels);
    scene.add(Object{grid});
    const auto box = scene.add(box_mesh());
    for (const double x : {2.0, 6.0}) scene.add(Object{box, {}, Transform::translate({x, 3, 2})});
    scene.add(Object{Sphere{1}, scene.add(Material{.emission = {4, 4, 4}}), Transform::translate({4, 4, 5})});
    scene.settings.film = {.width = 24, .height = 16};
    scene.settings.sampling = {.spp = 2, .bounces = 2};
  }

  void TearDown() override {
    for (const char* name : {"STAND_IN_ROOM", "STAND_IN_THREAD_NS"}) unsetenv(name);
    EXPECT_EQ(counts.allocated_bytes, 0);
  }

  /// Just fills the least wave.
  static Settings one_wave() {
    return {.film = {.width = 128, .height = 128}, .sampling = {.spp = 1, .bounces = 0}};
  }

  /// Enough paths for waves to double twice.
  void lengthen() {
    scene.settings.film = {.width = 128, .height = 128};
    scene.settings.sampling = {.spp = 8, .bounces = 1};
  }

  Frame on_cuda() { return Renderer({.device = DeviceKind::cuda}).render(scene); }
  Frame on_scalar() { return Renderer({.isa = "scalar"}).render(scene); }

  stand_in::Counts& counts = load_stand_in();
  Scene scene;
  Id<VoxelGrid> grid;
};

TEST_F(Library, CudaGivesTheScalarTargetsPicture) {
  EXPECT_TRUE(same_bytes(on_cuda(), on_scalar()));
  EXPECT_GT(counts.launches, 0);
}

TEST_F(Library, PassesAndEffectsGiveTheScalarTargetsBytes) {
  Settings& settings = scene.settings;
  settings.camera.lens.f_number = 1;
  settings.film.effects = {.bloom = 0.2f, .aberration = 0.05f, .grain = 0.1f, .shutter = 1};
  settings.film.cube =
      std::make_shared<ColorCube>(ColorCube{2, {{}, {1, 0, 0}, {}, {}, {0, 1, 0}, {}, {}, {1, 1, 1}}});
  const auto shown = [&](const DeviceOptions& options) {
    Renderer renderer(options);
    for (const PassPoint point : {PassPoint::glass, PassPoint::tone_map})
      renderer.passes().push_back({&passes::shift, point, {"color"}, {"color"}, 2});
    return renderer.develop(renderer.render(scene), settings.film).pixels;
  };
  for (const Mode mode : {Mode::path, Mode::realtime}) {
    settings.sampling.mode = mode;
    EXPECT_TRUE(shown({.device = DeviceKind::cuda}) == shown({.isa = "scalar"}));
  }
}

TEST_F(Library, RenderersShareTheCard) {
  Renderer first;
  const Frame before = first.render(scene);
  EXPECT_TRUE(same_bytes(on_cuda(), before));
  EXPECT_TRUE(same_bytes(first.render(scene), before));
  EXPECT_EQ(first.target().device, "cuda");
}

TEST_F(Library, ASmallEditUploadsFarLessThanTheScene) {
  scene.edit(grid).fill({0, -32, 0}, {128, 0, 128},
                        [](Int3 cell) { return Voxel::color(cell.x, cell.y & 3, cell.z); });
  scene.settings.camera = {.eye = Double3{4, 9, 20}, .target = Double3{4, 2, 4}};
  // One sample. With `spp`, a renderer would build all anew.
  scene.settings.sampling = {.time_limit_seconds = 1e-9f, .bounces = 2};
  Renderer renderer({.device = DeviceKind::cuda}), scalar({.isa = "scalar"});
  const Frame before = renderer.render(scene);
  scalar.render(scene);
  const std::size_t whole = std::exchange(counts.uploaded_bytes, 0);
  scene.edit(grid).set({64, -1, 64}, Voxel::color(255, 255, 255));
  scene.edit(Id<Material>{0}).emission = {900, 0, 0};
  const Frame after = renderer.render(scene);
  EXPECT_LT(counts.uploaded_bytes, whole / 8);
  EXPECT_FALSE(same_bytes(after, before));
  EXPECT_TRUE(same_bytes(after, scalar.render(scene)));
}

TEST_F(Library, WavesGrowOnlyWhileTheyAreBriefAndThePictureIsTheSame) {
  lengthen();
  const Frame fast = on_cuda();
  EXPECT_EQ(counts.largest_launch, 4 * least_wave);
  const std::size_t launches = std::exchange(counts, {}).launches;
  setenv("STAND_IN_THREAD_NS", "5000", 1);
  EXPECT_TRUE(same_bytes(on_cuda(), fast));
  EXPECT_LT(counts.largest_launch, least_wave + 1024);
  EXPECT_GT(counts.launches, launches);
}

TEST_F(Library, WavesShrinkWhenTheQueuesDoNotFit) {
  Renderer renderer({.device = DeviceKind::cuda});
  renderer.render(scene, one_wave());
  setenv("STAND_IN_ROOM", std::to_string(counts.allocated_bytes * 3 / 2).c_str(), 1);
  lengthen();
  const Frame frame = renderer.render(scene);
  EXPECT_EQ(counts.refusals, 1);
  EXPECT_LT(counts.largest_launch, 2 * least_wave);
  EXPECT_TRUE(same_bytes(frame, on_scalar()));
}

TEST_F(Library, QueuesMakeRoomForALargerScene) {
  Renderer renderer({.device = DeviceKind::cuda});
  renderer.render(scene, one_wave());
  setenv("STAND_IN_ROOM", std::to_string(counts.allocated_bytes).c_str(), 1);
  scene.edit(grid).set({40, 0, 0}, Voxel::color(1, 2, 3));
  EXPECT_TRUE(same_bytes(renderer.render(scene), on_scalar()));
  EXPECT_EQ(counts.refusals, 1);
}

TEST_F(Library, RayQueriesShrinkTooAndReportTheCardsTime) {
  const auto device = device::cuda_target().open();
  const render::DeviceScene built(scene, UpAxis::y, *device);
  render::RayQuery rays;
  for (std::size_t i = 0; i < 4 * least_wave; ++i)
    rays.add(Float3(built.to_render().point({i % 2 == 0 ? 4.5 : 50, 9, 0.5})), {0, -1, 0});
  setenv("STAND_IN_ROOM", std::to_string(counts.allocated_bytes + 50 * least_wave).c_str(), 1);
  // A nanosecond a thread, in each of two kernels.
  EXPECT_NEAR(rays.run(built, layout::Query::closest, false), 2e-9 * rays.size(), 1e-9);
  EXPECT_EQ(counts.refusals, 1);
  for (std::size_t i = 0; i < rays.size(); ++i) ASSERT_EQ(rays.hit(i), i % 2 == 0) << i;
}

}  // namespace
}  // namespace voxlume::testing
