#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/gtest.h>

#include <limits>
#include <map>
#include <tuple>

#include <voxlume/scene.hpp>

#include "support/files.hpp"

namespace voxlume {
namespace {

using testing::fails_with;

/// The obvious grid, which the real one must match.
struct NaiveGrid {
  std::map<std::tuple<int, int, int>, Voxel> cells;  ///< Erased cells stay, so that they are checked too.

  void set(Int3 cell, Voxel voxel) { cells[{cell.x, cell.y, cell.z}] = voxel; }

  void check(const VoxelGrid& grid) const {
    std::uint64_t count = 0;
    Bounds bounds;
    for (const auto& [key, voxel] : cells) {
      const Int3 cell{std::get<0>(key), std::get<1>(key), std::get<2>(key)};
      RC_ASSERT(grid.get(cell).bits == voxel.bits);
      if (!voxel) continue;
      ++count;
      bounds.extend({Double3(cell), Double3(cell + Int3{1, 1, 1})});
    }
    RC_ASSERT(grid.count() == count);
    RC_ASSERT(grid.chunks().empty() == (count == 0));
    const bool same_bounds = grid.bounds().lower == bounds.lower && grid.bounds().upper == bounds.upper;
    RC_ASSERT(same_bounds);
  }
};

int pick(int from, int below) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(from, below)); }
Int3 pick_vector(int from, int below) { return {pick(from, below), pick(from, below), pick(from, below)}; }

/// One of `kinds` voxels. The number of kinds decides how many bits a brick needs.
Voxel nth_voxel(unsigned n, unsigned kinds) {
  n %= kinds;
  if (n == 0) return {};
  return n % 2 == 0 ? Voxel::block(65'535 - n) : Voxel::color(n, 0, 0);
}

/// Edits crowd round the corners of chunks, so that they collide and cross borders.
void edit_at_random(VoxelGrid& grid, NaiveGrid& naive) {
  const Int3 near = pick_vector(0, 2) * *rc::gen::element(32, -32, 29'000'000);
  const unsigned kinds = *rc::gen::element(1, 2, 3, 5, 17, 200);
  const auto pick_edit = [&] {
    return PlacedVoxel{near + pick_vector(-3, 3), nth_voxel(pick(0, 200), kinds)};
  };
  switch (pick(0, 3)) {
    case 0: {
      const auto [cell, voxel] = pick_edit();
      grid.set(cell, voxel);
      naive.set(cell, voxel);
      break;
    }
    case 1: {
      std::vector<PlacedVoxel> edits(pick(0, 40));
      for (PlacedVoxel& edit : edits) edit = pick_edit();
      grid.set(edits);
      for (const auto& [cell, voxel] : edits) naive.set(cell, voxel);
      break;
    }
    default: {
      const Int3 lower = near + pick_vector(-5, 1), upper = lower + pick_vector(0, 10);
      const auto voxel_at = [&](Int3 cell) { return nth_voxel(dot(cell - lower, {1, 11, 37}), kinds); };
      grid.fill(lower, upper, voxel_at);
      for (int x = lower.x; x < upper.x; ++x) {
        for (int y = lower.y; y < upper.y; ++y) {
          for (int z = lower.z; z < upper.z; ++z) naive.set({x, y, z}, voxel_at({x, y, z}));
        }
      }
    }
  }
}

RC_GTEST_PROP(VoxelGrid, MatchesAMap, ()) {
  VoxelGrid grid;
  NaiveGrid naive;
  for (int edits = pick(1, 12); edits > 0; --edits) edit_at_random(grid, naive);
  naive.check(grid);
}

RC_GTEST_PROP(VoxelGrid, CopiesAreIndependent, ()) {
  VoxelGrid grid;
  NaiveGrid naive;
  for (int i = 0; i < 3; ++i) edit_at_random(grid, naive);
  VoxelGrid copy = grid;
  NaiveGrid naive_copy = naive;
  for (int i = 0; i < 3; ++i) {
    edit_at_random(grid, naive);
    edit_at_random(copy, naive_copy);
  }
  naive.check(grid);
  naive_copy.check(copy);
}

TEST(VoxelGrid, BlackAndTheFirstBlockTypeAreNotEmpty) {
  EXPECT_TRUE(Voxel::color(0, 0, 0));
  EXPECT_TRUE(Voxel::block(0));
  EXPECT_NE(Voxel::color(1, 0, 0), Voxel::block(0));
}

TEST(VoxelGrid, RefusesAHugeFill) {
  EXPECT_THAT([] { VoxelGrid().fill({}, {65'535, 65'535, 65'535}, [](Int3) { return Voxel{}; }); },
              fails_with("chunks"));
}

/// One of everything, with `name` in the material and `tag` in the bitmap, the mesh and the grid.
Scene tagged_scene(const std::string& name, int tag) {
  Scene scene;
  const Texture texture{.bitmap = scene.add(Bitmap(tag, 1))};
  const auto material =
      scene.add(Material{.name = name, .color_texture = texture, .emission_texture = texture});
  Mesh mesh = box_mesh();
  mesh.triangles.resize(tag);
  VoxelGrid grid;
  grid.block_types = {{material}};
  grid.fill({}, {tag, 1, 1}, [](Int3) { return Voxel::block(0); });
  scene.add(Object{scene.add(mesh), material});
  scene.add(Object{scene.add(grid)});
  scene.warnings = {name};
  scene.sources = {name};
  return scene;
}

TEST(Scene, ImportRenumbersEveryReference) {
  Scene scene = tagged_scene("host", 2);
  const std::vector<Object> objects = scene.import(tagged_scene("guest", 3));
  ASSERT_EQ(objects.size(), 2);
  EXPECT_EQ(scene.all<Object>().size(), 2);

  const Material& material = scene.get(objects[0].material);
  EXPECT_EQ(material.name, "guest");
  EXPECT_EQ(scene.get(material.color_texture.bitmap).width, 3);
  EXPECT_EQ(scene.get(material.emission_texture.bitmap).width, 3);
  EXPECT_FALSE(material.roughness_metallic_texture.bitmap);
  EXPECT_EQ(scene.get(std::get<Id<Mesh>>(objects[0].shape)).triangles.size(), 3);
  const VoxelGrid& grid = scene.get(std::get<Id<VoxelGrid>>(objects[1].shape));
  EXPECT_EQ(grid.count(), 3);
  EXPECT_EQ(grid.block_types[0].material, objects[0].material);
  EXPECT_FALSE(objects[1].material);
  EXPECT_THAT(scene.warnings, ::testing::ElementsAre("host", "guest"));
  EXPECT_EQ(scene.sources.size(), 2);
  scene.validate();
}

TEST(Scene, SummaryExpandsInstances) {
  Scene scene;
  const auto box = scene.add(box_mesh());
  scene.add(Object{box});
  scene.add(Object{.shape = box, .transform = Transform::translate({10, 0, 0})});
  scene.add(Object{.shape = Sphere{2}, .transform = Transform::scale({1, 3, 1})});
  const SceneSummary summary = scene.summary();
  EXPECT_EQ(summary.triangles, 24);
  EXPECT_EQ(summary.spheres, 1);
  EXPECT_EQ(summary.bounds.lower, (Double3{-2, -6, -2}));
  EXPECT_EQ(summary.bounds.upper, (Double3{10.5, 6, 2}));
}

TEST(Scene, RevisionFollowsEdits) {
  Scene scene = tagged_scene("a", 1);
  const Scene copy = scene;
  EXPECT_EQ(scene.revision(), copy.revision());
  scene.edit(Id<Material>{0}).roughness = 1;
  EXPECT_NE(scene.revision(), copy.revision());
}

/// Validates a good scene after `damage` has changed its first `T`.
template <class T>
auto validating(void (*damage)(T&)) {
  return [damage] {
    Scene scene = tagged_scene("a", 1);
    damage(scene.edit(Id<T>{0}));
    scene.validate();
  };
}

TEST(Scene, ValidateNamesTheFault) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  EXPECT_THAT(validating<Mesh>([](Mesh& m) { m.triangles[0][1] = 24; }),
              fails_with("mesh 0: a triangle uses vertex 24"));
  EXPECT_THAT(validating<Mesh>([](Mesh& m) { m.positions[0].y = nan; }), fails_with("position"));
  EXPECT_THAT(validating<Mesh>([](Mesh& m) { m.uvs.pop_back(); }), fails_with("attribute"));
  EXPECT_THAT(validating<Bitmap>([](Bitmap& b) { b.width = 5; }), fails_with("bitmap 0"));
  EXPECT_THAT(validating<Material>([](Material& m) { m.color_texture.bitmap = {7}; }),
              fails_with("material 0"));
  EXPECT_THAT(validating<VoxelGrid>([](VoxelGrid& g) { g.set({}, Voxel::block(1)); }),
              fails_with("no block type 1"));
  EXPECT_THAT(validating<VoxelGrid>([](VoxelGrid& g) { g.set({9'999, 9'999, 9'999}, Voxel::block(0)); }),
              fails_with("chunks"));
  EXPECT_THAT(validating<Object>([](Object& o) { o.shape = Id<Mesh>{}; }), fails_with("object 0"));
  EXPECT_THAT(validating<Object>([](Object& o) { o.shape = Sphere{-1}; }), fails_with("radius"));
  EXPECT_THAT(validating<Object>([](Object& o) { o.transform.origin.x = nan; }), fails_with("transform"));
}

TEST(Transform, RotatesAnticlockwise) {
  EXPECT_LT(length(Transform::rotate({0, 0, 5}, 90).point({1, 0, 0}) - Double3{0, 1, 0}), 1e-12);
  EXPECT_LT(length(Transform::rotate({1, 1, 1}, 120).point({1, 2, 3}) - Double3{3, 1, 2}), 1e-12);
}

TEST(Transform, AppliesTheRightFactorFirst) {
  EXPECT_EQ((Transform::translate({1, 0, 0}) * Transform::scale({2, 2, 2})).point({1, 1, 1}),
            (Double3{3, 2, 2}));
}

TEST(Transform, KeepsAnEmptyBoxEmpty) { EXPECT_TRUE(Transform::scale({-1, 1, 1}).bounds({}).empty()); }

RC_GTEST_PROP(Transform, InverseUndoesIt, ()) {
  const Double3 scale = Double3(pick_vector(-9, 9)) + Double3{0.5, 0.5, 0.5}, point(pick_vector(-99, 99));
  const Transform transform = Transform::translate(Double3(pick_vector(-99, 99))) *
                              Transform::rotate(Double3(pick_vector(1, 9)), pick(0, 360)) *
                              Transform::scale(scale);
  RC_ASSERT(length(transform.inverse().point(transform.point(point)) - point) < 1e-9);
  RC_ASSERT(std::abs(transform.determinant() - scale.x * scale.y * scale.z) < 1e-9);
}

}  // namespace
}  // namespace voxlume
