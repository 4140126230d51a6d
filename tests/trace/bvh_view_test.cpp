/// The BVH mode: its tree, its solids and its heat map.
#include <gmock/gmock.h>

#include <numeric>
#include <random>
#include <set>

#include "device/targets.hpp"
#include "render/bvh/heat_map.hpp"
#include "render/bvh/scene_tree.hpp"
#include "render/studio.hpp"

namespace voxlume::testing {
namespace {

using render::SceneTree;

constexpr Voxel painted = Voxel::color(255, 0, 0);

std::uint64_t count_of(const Frame& frame, const std::string& name) {
  const auto found = std::ranges::find(frame.counts, name, &Count::name);
  return found == frame.counts.end() ? throw Error("nothing counts " + name) : found->value;
}

std::unique_ptr<device::Device> usable_device() {
  const std::vector targets = device::cpu_targets();
  return std::ranges::find(targets, "", [](const auto& target) { return target.info.passed_over; })->open();
}

class Tree : public ::testing::Test, protected Studio {
 protected:
  const SceneTree& tree() {
    if (!built_) built_.emplace(scene, UpAxis::y, *device_);
    if (!tree_) tree_.emplace(scene, *built_);
    return *tree_;
  }

  /// How many of the points, which are in the scene's space, no box holds.
  long outside(const SceneTree::Level& level, const std::vector<Double3>& points) {
    std::vector<Transform> to_box;
    to_box.reserve(level.boxes.size());
    for (const SceneTree::Box& box : level.boxes)
      to_box.push_back(box.to_render->inverse() * built_->to_render());
    return std::ranges::count_if(points, [&](Double3 point) {
      for (std::size_t i = 0; i < to_box.size(); ++i) {
        const Double3 local = to_box[i].point(point);
        const Bounds& box = level.boxes[i].bounds;
        if (max_component(max(box.lower - local, local - box.upper)) < 1e-4) return false;
      }
      return true;
    });
  }

  double between(double low, double high) { return low + (high - low) * 0x1p-32 * random_(); }
  Double3 within(double r) { return {between(-r, r), between(-r, r), between(-r, r)}; }
  Transform stretched() {
    const Transform turn = Transform::rotate(normalize(within(1)), 130);
    return Transform::translate(within(40)) * turn * Transform::scale({0.5, -1, 2});
  }

  Mesh soup(std::uint32_t count) {
    Mesh mesh;
    for (std::uint32_t i = 0; i < 3 * count; i += 3) {
      const Double3 center = within(5);
      for (int k = 0; k < 3; ++k) mesh.positions.push_back(Float3(center + within(1)));
      mesh.triangles.push_back({i, i + 1, i + 2});
    }
    return mesh;
  }

  /// In the chunks on every side of `center`.
  std::set<std::array<int, 3>> scatter(VoxelGrid& grid, int count, Int3 center) {
    std::set<std::array<int, 3>> cells;
    while (std::ssize(cells) < count) {
      const Int3 cell = center + Int3(within(40) * between(0, 1));
      grid.set(cell, painted);
      cells.insert({cell.x, cell.y, cell.z});
    }
    return cells;
  }

 private:
  std::mt19937 random_{1};
  std::unique_ptr<device::Device> device_ = usable_device();
  std::optional<render::DeviceScene> built_;
  std::optional<SceneTree> tree_;
};

TEST_F(Tree, EveryLevelHoldsTheWholeSceneAndTheLastHasABoxForEachPrimitive) {
  const Mesh once = soup(20), often = soup(100);
  const Id<Mesh> shared = scene.add(often);
  VoxelGrid grid;
  const auto cells = scatter(grid, 30, {});
  const Id<VoxelGrid> voxels = scene.add(grid);

  std::vector<Double3> points(once.positions.begin(), once.positions.end());
  place(once, {});
  for (int i = 0; i < 3; ++i) {
    const Transform mesh = stretched(), ellipsoid = stretched(), blocks = stretched(), ball = at(within(40));
    place(shared, {}, mesh);
    place(Sphere{2}, {}, ellipsoid);
    place(voxels, {}, blocks);
    place(Sphere{2}, {}, ball);
    for (std::size_t k = 0; k < 300; k += 7) points.push_back(mesh.point(Double3(often.positions[k])));
    for (const auto& [x, y, z] : cells) points.push_back(blocks.point({x + 0.9, y + 0.1, z + 0.9}));
    points.insert(points.end(), {ellipsoid.point({0, 0, 2}), ball.point({-2, 0, 0})});
  }
  for (const Shape& shape : {Shape{shared}, Shape{voxels}, Shape{Sphere{2}}})
    scene.add(Object{.shape = shape, .material = scene.add(Material{}), .visible = false});

  constexpr std::size_t primitives = 20 + 3 * (100 + 1 + 30 + 1);
  EXPECT_EQ(tree().leaves(), primitives);
  const SceneTree::Level last = tree().level(1024);
  EXPECT_EQ(last.boxes.size(), primitives);
  std::size_t before = 0;
  for (int depth = 0; depth <= last.depth; ++depth) {
    const SceneTree::Level level = tree().level(depth);
    EXPECT_EQ(outside(level, points), 0) << depth;
    EXPECT_GT(level.boxes.size(), before) << depth;
    EXPECT_LE(level.boxes.size(), std::max<std::size_t>(2 * before, 1)) << depth;
    before = level.boxes.size();
  }
}

TEST_F(Tree, EndsInTheVoxelsThemselvesFarFromTheOrigin) {
  VoxelGrid grid;
  const auto cells = scatter(grid, 500, {29'000'000, 0, -29'000'000});
  place(scene.add(grid), {});
  std::vector<Double3> centers;
  centers.reserve(cells.size());
  for (const auto& [x, y, z] : cells) centers.push_back({x + 0.5, y + 0.5, z + 0.5});
  const SceneTree::Level last = tree().level(1024);
  EXPECT_EQ(last.boxes.size(), cells.size());
  EXPECT_EQ(outside(last, centers), 0);
  for (const SceneTree::Box& box : last.boxes) EXPECT_EQ(box.bounds.size(), (Double3{1, 1, 1}));
}

TEST_F(Tree, HalvesASolidCubeAndUsuallyStopsAtAFewHundredBoxes) {
  place({{{0, 0, 0}, {16, 16, 16}, {}}});
  for (const int depth : {0, 1, 6, 12}) {
    const SceneTree::Level level = tree().level(depth);
    ASSERT_EQ(level.boxes.size(), 1u << depth);
    const Double3 size = level.boxes.back().bounds.size();
    EXPECT_NEAR(size.x * size.y * size.z / (4096 >> depth), 1, 1e-4);
  }
  EXPECT_EQ(tree().level({}).boxes.size(), 256u);
}

class BvhMode : public StudioOnEachTarget {
 protected:
  BvhMode() {
    settings.film = {.width = 40, .height = 40, .filter = Filter::box, .transparent = true};
    settings.sampling = {.mode = Mode::bvh, .spp = 4, .denoise = Denoise::off};
    look_down(8);
    settings.camera.eye = {0, 9, 0};
    settings.camera.target = {0, 8, 0};
  }

  static double coverage(const Frame& frame) {
    return std::accumulate(frame.alpha.pixels.begin(), frame.alpha.pixels.end(), 0.0) /
           frame.alpha.pixels.size();
  }

  Raster<layout::RayCost> costs() {
    const auto device = device::all_targets()[GetParam()].open();
    const render::DeviceScene built(scene, UpAxis::y, *device);
    return render::measure_costs(built, settings, settings.camera);
  }
};
VOXLUME_TEST_ON_EACH_TARGET(BvhMode);

TEST_P(BvhMode, DrawsTheShrunkBoxesOfALevelAndCountsThem) {
  for (const double side : {-0.5, 0.5}) place(Sphere{0.25}, {}, at({side, 0, side}));
  settings.bvh.shrink = 0.2f;
  // The picture's area is 4. The root's side is 1.5, and a leaf's 0.5.
  for (const auto& [asked, level, area] :
       {std::tuple{0, 0u, 1.2 * 1.2}, {1, 1u, 2 * 0.4 * 0.4}, {9, 1u, 2 * 0.4 * 0.4}}) {
    settings.bvh.level = asked;
    const Frame frame = render();
    EXPECT_NEAR(4 * coverage(frame), area, 0.01 * area) << asked;
    EXPECT_GT(luminance(frame.image.at(10, 10)), 0.1f) << "boxes show in the dark";
    EXPECT_EQ(count_of(frame, "level"), level);
    EXPECT_EQ(count_of(frame, "boxes"), level + 1);
    EXPECT_EQ(count_of(frame, "nodes"), 3u);
  }
}

TEST_P(BvhMode, FollowsEditsAndLeavesOtherModesAlone) {
  Renderer renderer(options);
  EXPECT_EQ(count_of(renderer.render(scene, settings), "boxes"), 0u);
  place(rectangle_mesh(), lamp(white), at({-0.4, 0, 0}));
  EXPECT_EQ(count_of(renderer.render(scene, settings), "boxes"), 2u);
  place(Sphere{0.25}, {}, at({0.5, 0, 0.5}));
  const Frame edited = renderer.render(scene, settings);
  EXPECT_EQ(count_of(edited, "boxes"), 3u);
  EXPECT_EQ(edited.image.pixels, render().image.pixels);
  settings.sampling.mode = Mode::path;
  EXPECT_EQ(renderer.render(scene, settings).image.pixels, render().image.pixels);
}

TEST_P(BvhMode, ASealedRoomIsBlackUntilItHasALamp) {
  place(box_mesh(), {}, at({}, {30, 30, 30}));
  place(Sphere{1}, {});
  settings.environment.radiance = white;
  settings.film.transparent = false;
  const Frame dark = render();
  EXPECT_EQ(mean(dark.image), Double3{});
  EXPECT_THAT(dark.warnings, ::testing::ElementsAre(::testing::HasSubstr("no light")));
  place(Sphere{1}, lamp(white), at({4, 4, 0}));
  EXPECT_GT(mean(render().image).y, 0.05);
}

TEST_P(BvhMode, ARayTakesAStepForEachBrickOnItsWay) {
  // Two shafts down five bricks that are not empty. The second is stopped in its third.
  VoxelGrid grid;
  for (int y = 0; y < 20; ++y) {
    for (const int corner : {0, 3}) grid.set({corner, y, corner}, painted);
  }
  grid.set({2, 9, 2}, painted);
  place(scene.add(grid), {}, at({-0.5, 0, -0.5}, {0.25, 0.25, 0.25}));
  const Raster<layout::RayCost> found = costs();
  EXPECT_EQ(found.at(17, 17).voxel_steps, 5);
  EXPECT_EQ(found.at(17, 17).hit, 0);
  EXPECT_EQ(found.at(22, 22).voxel_steps, 3);
  EXPECT_EQ(found.at(22, 22).hit, 1);
  EXPECT_EQ(found.at(2, 22).voxel_steps, 0) << "beside the grid";
}

TEST_P(BvhMode, ARayPaysOnlyForTheBoxesThatItMeets) {
  // A heap of spheres on the left, in the same packets as the empty right.
  for (int i = 0; i < 512; ++i)
    place(Sphere{0.06}, {}, at(Double3(Int3{i % 8 - 8, i / 8 % 8, i / 64 - 4}) / 8));
  const Raster<layout::RayCost> found = costs();
  const layout::RayCost on_sphere = found.at(15, 20), beside = found.at(25, 20);
  EXPECT_EQ(on_sphere.hit, 1);
  EXPECT_GE(on_sphere.nodes, 2);
  EXPECT_GE(on_sphere.primitives, 1);
  EXPECT_LT(on_sphere.primitives, 64);
  EXPECT_EQ(beside.nodes + beside.primitives + beside.hit, 1) << "the root alone";

  settings.bvh.heat = true;
  settings.film.transparent = false;
  const Frame frame = render();
  EXPECT_GT(luminance(frame.image.at(15, 20)), luminance(frame.image.at(25, 20)));
  double nodes = 0;
  for (const layout::RayCost& cost : found.pixels) nodes += cost.nodes;
  EXPECT_EQ(count_of(frame, "nodes_visited"), nodes);
}

}  // namespace
}  // namespace voxlume::testing
