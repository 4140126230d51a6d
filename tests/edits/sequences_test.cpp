/// A scene that has followed edits, against one that is built anew.
#include <voxlume/voxlume.hpp>

#include "device/targets.hpp"
#include "editor.hpp"
#include "render/ray_query.hpp"
#include "support/targets.hpp"

namespace voxlume::testing {
namespace {

using render::DeviceScene;

class Sequences : public OnEachTarget {
 protected:
  static std::unique_ptr<device::Device> open() { return device::all_targets()[GetParam()].open(); }
};

std::int64_t object_at(const DeviceScene& built, const render::RayQuery& rays, std::size_t i) {
  if (!rays.hit(i)) return -1;
  return rays.source[i] >= 0 ? built.geometry().object_at(rays.source[i], rays.primitive[i])
                             : built.voxels().sources[layout::hit_first_grid - rays.source[i]].object;
}

/// A ray that grazes an edge may go either way, so one or two may differ.
void expect_same_hits(const DeviceScene& edited, const DeviceScene& fresh, const render::RayQuery& rays,
                      bool coherent) {
  render::RayQuery ours = rays, theirs = rays, shadows = rays;
  ours.run(edited, layout::Query::closest, coherent);
  shadows.run(edited, layout::Query::any, coherent);
  theirs.run(fresh, layout::Query::closest, false);
  int different = 0;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const bool same = object_at(edited, ours, i) == object_at(fresh, theirs, i) &&
                      shadows.hit(i) == theirs.hit(i) &&
                      (!ours.hit(i) || std::abs(ours.t[i] - theirs.t[i]) < 5e-3);
    different += same ? 0 : 1;
  }
  EXPECT_LE(different, 2);
}

void expect_same_lamps(const DeviceScene& edited, const DeviceScene& fresh) {
  const std::vector<layout::Lamp>& ours = edited.lamps().list(edited.device()).lamps;
  const std::vector<layout::Lamp>& theirs = fresh.lamps().list(fresh.device()).lamps;
  ASSERT_EQ(ours.size(), theirs.size());
  EXPECT_NEAR(edited.lamps().power(), fresh.lamps().power(), 2e-2 * fresh.lamps().power());
  EXPECT_EQ(edited.lamps().highest_point(), fresh.lamps().highest_point());
  EXPECT_EQ(edited.view().lamps.painted, fresh.view().lamps.painted);
  double farthest = 0;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    farthest = std::max(farthest,
                        length(render::from_layout(ours[i].corner) - render::from_layout(theirs[i].corner)));
  }
  EXPECT_LT(farthest, 1e-2);
}

void expect_same_materials(const Scene& scene, const DeviceScene& edited, const DeviceScene& fresh) {
  for (std::size_t i = 0; i < scene.all<Material>().size(); ++i) {
    const auto densest = [&](const DeviceScene& built) {
      const render::MaterialTables& tables = built.materials();
      return tables.layers_of(tables.index_of(scene.id_at<Material>(i)))[0].emission.densest;
    };
    EXPECT_NEAR(densest(edited), densest(fresh), 1e-2 * densest(fresh)) << "material " << i;
  }
  EXPECT_EQ(edited.materials().any_layered(),
            std::ranges::any_of(edited.materials().materials, [](const layout::Material& material) {
              return (material.base.bits & layout::material_layered) != 0;
            }));
}

TEST_P(Sequences, RaysBoundsAndLampsAgreeAfterEveryStep) {
  const auto device = open(), other = open();
  for (unsigned seed = 0; seed < 2; ++seed) {
    Editor editor(seed + 2 * GetParam());
    DeviceScene edited(editor.scene, UpAxis::y, *device);
    for (int step = 0; step < 30 && !HasFailure(); ++step) {
      SCOPED_TRACE(::testing::Message() << "seed " << seed << ", step " << step);
      std::vector<Bounds> boxes = edited.extents().each;
      for (int i = 0; i <= step % 4; ++i) editor.edit();
      ASSERT_FALSE(edited.update(editor.scene, UpAxis::y, false).rebuilt);
      const DeviceScene fresh(editor.scene, UpAxis::y, *other);
      EXPECT_LT(length(edited.bounds().lower - fresh.bounds().lower) +
                    length(edited.bounds().upper - fresh.bounds().upper),
                1e-9);
      expect_same_lamps(edited, fresh);
      expect_same_materials(editor.scene, edited, fresh);

      // At where things are, and where they were.
      boxes.insert(boxes.end(), fresh.extents().each.begin(), fresh.extents().each.end());
      std::erase_if(boxes, [](const Bounds& box) { return box.empty(); });
      render::RayQuery rays;
      for (std::size_t i = 0; i < 1500; ++i) {
        const Bounds& box = boxes[i % boxes.size()];
        const Double3 from = editor.point(6), to = box.center() + editor.point(0.5) * box.size();
        rays.add(Float3(from), Float3(normalize(to - from)));
      }
      expect_same_hits(edited, fresh, rays, step % 2 == 0);
    }
  }
}

// Both draw the same random numbers, so all but a few pixels are the same. After a second bounce they would
// not: roulette there goes by the last bits of a direction.
TEST_P(Sequences, PicturesAgreeAfterEveryStep) {
  const Settings settings{.camera = {.eye = Double3{1, 4, 9}, .target = Double3{}, .fov_degrees = 55},
                          .film = {.width = 24, .height = 24},
                          // One sample. With `spp`, a renderer would build all anew.
                          .sampling = {.time_limit_seconds = 1e-9f,
                                       .bounces = 1,
                                       .denoise = Denoise::off,
                                       .lamps = LampSampler::power},
                          .environment = {.radiance = Color{0.2f, 0.2f, 0.2f}}};
  Editor editor(100 + GetParam());
  Renderer renderer(target_options()), other(target_options());
  renderer.render(editor.scene, settings);
  for (int step = 0; step < 40 && !HasFailure(); ++step) {
    for (int i = 0; i < 3; ++i) editor.edit();
    other.camera({}, settings);
    const Image edited = renderer.render(editor.scene, settings).image,
                fresh = other.render(editor.scene, settings).image;
    int different = 0;
    for (std::size_t i = 0; i < fresh.pixels.size(); ++i)
      different += length(edited.pixels[i] - fresh.pixels[i]) <= 0.02f * length(fresh.pixels[i]) ? 0 : 1;
    EXPECT_LE(different, 6) << "step " << step;
  }
}

// Eight chunks meet in the middle, and each voxel may hide or bare faces in those beside it.
TEST(GlowingVoxels, HaveTheLampsOfAFreshBuildAsTheyAndTheirChunksComeAndGo) {
  const auto device = device::cpu_targets().back().open(), other = device::cpu_targets().back().open();
  Editor editor(0);
  Scene scene;
  const Id<VoxelGrid> grid = scene.add(VoxelGrid{});
  scene.edit(grid).block_types = {{scene.add(Material{.emission = {1, 2, 3}})},
                                  {scene.add(Material{.transmission = 1})},
                                  {scene.add(Material{})}};
  for (const int corner : {-40, 40}) scene.edit(grid).set({corner, corner, corner}, Voxel::block(2));
  scene.add(Object{grid});
  DeviceScene edited(scene, UpAxis::y, *device);
  VoxelGrid::Chunks away{{{0, 0, 0}, nullptr}};
  for (int step = 0; step < 200 && !HasFailure(); ++step) {
    SCOPED_TRACE(step);
    for (int i = 0; i < (step % 10 == 0 ? 200 : 1); ++i) {
      const auto kind = static_cast<int>(editor.uniform(0, 5));
      scene.edit(grid).set(Int3(editor.point(5)), kind == 4 ? Voxel{} : Voxel::block(kind % 3));
    }
    if (step % 10 == 5) {
      const auto chunk = scene.get(grid).chunks().at({0, 0, 0});
      scene.edit(grid).put(away);
      away.begin()->second = chunk;
    }
    edited.update(scene, UpAxis::y, false);
    if (step % 10 < 7 && step % 10 > 3) expect_same_lamps(edited, DeviceScene(scene, UpAxis::y, *other));
  }
  EXPECT_GT(edited.lamps().count(), 300);
}

TEST_P(Sequences, ManyObjectsMoveInTurnAndComeToRest) {
  const auto device = open(), other = open();
  Editor editor(0);
  Scene scene;
  const Id<Mesh> box = scene.add(box_mesh());
  const auto place = [&] { return Transform::translate(editor.point(8)); };
  for (int i = 0; i < 400; ++i) scene.add(Object{i % 3 == 0 ? Shape{Sphere{0.5}} : box, {}, place()});
  DeviceScene edited(scene, UpAxis::y, *device);
  render::RayQuery rays;
  for (int i = 0; i < 2000; ++i) rays.add(Float3(editor.point(8)), Float3(normalize(editor.point(1))));
  for (int step = 0; step < 120; ++step) {
    for (int i = 0; i < 7; ++i) scene.edit(scene.id_at<Object>((7 * step + i) % 400)).transform = place();
    edited.update(scene, UpAxis::y, false);
    if (step % 20 == 19)
      expect_same_hits(edited, DeviceScene(scene, UpAxis::y, *other), rays, step % 40 == 19);
  }
}

TEST_P(Sequences, NoRaySkipsAVoxelThatIsPutInEmptySpace) {
  const auto device = open();
  Scene scene;
  const Id<VoxelGrid> grid = scene.add(VoxelGrid{});
  for (const int corner : {-200, 200}) scene.edit(grid).set({corner, corner, corner}, Voxel::color(9, 9, 9));
  scene.add(Object{grid});
  DeviceScene edited(scene, UpAxis::y, *device);
  Editor editor(1);
  for (int step = 0; step < 24; ++step) {
    // In a chunk of its own, and then in other bricks of that and of those beside it.
    const Int3 cell(editor.point(step % 3 == 0 ? 150 : 20));
    scene.edit(grid).set(cell, Voxel::color(9, 9, 9));
    edited.update(scene, UpAxis::y, false);
    render::RayQuery rays;
    for (int i = 0; i < 64; ++i) {
      const Double3 way = normalize(editor.point(1));
      rays.add(Float3(Double3(cell) + Double3{0.5, 0.5, 0.5} - way * 180), Float3(way));
    }
    rays.run(edited, layout::Query::closest, false);
    for (std::size_t i = 0; i < rays.size(); ++i)
      ASSERT_TRUE(rays.hit(i) && rays.t[i] < 180) << "step " << step;
  }
}

VOXLUME_TEST_ON_EACH_TARGET(Sequences);

}  // namespace
}  // namespace voxlume::testing
