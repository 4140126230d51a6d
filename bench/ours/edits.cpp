/// The time that each kind of edit takes to reach the device, in a small scene and in a large one.
#include "common/program.hpp"
#include "ours/target.hpp"
#include "ours/terrain.hpp"
#include "render/upload/device_scene.hpp"

namespace voxlume::bench {
namespace {

constexpr int edits = 200;

/// A terrain of `width` cells with glowing voxels, under marbles, balls that share a mesh and some that do
/// not.
struct Yard {
  explicit Yard(int width) : grid(scene.add(Terrain(width).grid(paint))) {
    VoxelGrid& voxels = scene.edit(grid);
    glowing = Voxel::block(voxels.block_types.size());
    voxels.block_types.push_back({glow});
    scene.add(Object{grid});
    for (int x = 0; x < width; x += 8) {
      for (int z = 0; z < width; z += 8) {
        const Id<Mesh> mesh = x % 64 == 0 && z % 64 == 0 ? scene.add(sphere_mesh()) : ball;
        balls.push_back(scene.add(Object{mesh, paint, Transform::translate(Double3(Int3{x, 70, z}))}));
        if (x % 16 == 0 && z % 16 == 0) scene.edit(grid).set({x, 66, z}, glowing);
        if (x % 16 == 8 && z % 16 == 8)
          marbles.push_back(
              scene.add(Object{Sphere{}, glass, Transform::translate(Double3(Int3{x, 67, z}))}));
      }
    }
  }

  Scene scene;
  Id<Material> paint = scene.add(Material{.color_texture = {scene.add(Bitmap(1024, 1024))}}),
               glow = scene.add(Material{.emission = {1, 1, 1}}),
               filament = scene.add(Material{.emission = {9, 9, 9}}),
               glass = scene.add(Material{.transmission = 1});
  Id<Mesh> ball = scene.add(sphere_mesh());
  Id<PointLight> light = scene.add(PointLight{});
  Id<Object> bulb = scene.add(Object{scene.add(box_mesh()), filament});
  Id<VoxelGrid> grid;
  Voxel glowing;
  std::vector<Id<Object>> balls, marbles;
};

void measure(device::Device& device, const std::string& size, int width) {
  Yard yard(width);
  Scene& scene = yard.scene;
  double start = wall_seconds();
  render::DeviceScene built(scene, UpAxis::y, device);
  report(size + "_build", (wall_seconds() - start) * 1e6,
         fmt::format("us; {} objects, {} voxels, {} lamps", yard.balls.size(), scene.get(yard.grid).count(),
                     built.lamps().count()));
  const auto time = [&](const char* name, const auto& edit) {
    std::vector<double> times;
    for (int i = 0; i < edits; ++i) {
      start = wall_seconds();
      edit(i);
      built.update(scene, UpAxis::y, false);
      times.push_back((wall_seconds() - start) * 1e6);
    }
    std::ranges::sort(times);
    report(size + "_" + name, times[edits / 2],
           fmt::format("us; the slowest of {} took {:.0f}", edits, times.back()));
  };
  const auto ball = [&](int i) { return yard.balls[i * 37 % yard.balls.size()]; };
  const auto cell = [&](int i, int y) { return Int3{i * 13 % width, y, (i * 29 + i / width) % width}; };
  Id<Object> added;
  time("nothing", [&](int i) { scene.edit(ball(i)); });
  time("move", [&](int /*i*/) { scene.edit(ball(1)).transform.origin.y += 0.01; });
  time("move_each", [&](int i) { scene.edit(ball(i)).transform.origin.y += 0.01; });
  time("hide", [&](int i) { scene.edit(ball(i / 2)).visible = i % 2 != 0; });
  time("add", [&](int i) {
    if (added) scene.remove(added);
    added = scene.add(Object{yard.ball, yard.paint, Transform::translate(Double3(cell(i, 68)))});
  });
  time("material", [&](int i) { scene.edit(yard.paint).roughness = static_cast<float>(i % 2); });
  time("light", [&](int i) { scene.edit(yard.light).position = Double3(cell(i, 68)); });
  time("emitter", [&](int i) { scene.edit(yard.bulb).transform.origin = Double3(cell(i, 68)); });
  time("emission", [&](int i) { scene.edit(yard.filament).emission.x = static_cast<float>(2 + i % 2); });
  time("glass",
       [&](int i) { scene.edit(yard.marbles[i * 37 % yard.marbles.size()]).transform.origin.y += 0.01; });
  time("dig", [&](int i) { scene.edit(yard.grid).set(cell(i, 0), {}); });
  time("place", [&](int i) { scene.edit(yard.grid).set(cell(i, 62), Voxel::block(0)); });
  time("glow", [&](int i) { scene.edit(yard.grid).set(cell(i, 65), yard.glowing); });
  // The layer of chunks that holds the glowing voxels: each goes, and comes back in the next edit.
  VoxelGrid::Chunks away;
  time("page", [&](int i) {
    const Int3 at = cell(i / 2 * 5, 66);
    const VoxelGrid::Chunks::key_type key{at.x / 32, at.y / 32, at.z / 32};
    const VoxelGrid::Chunks put = i % 2 == 0 ? VoxelGrid::Chunks{{key, nullptr}} : away;
    if (i % 2 == 0) away = {*scene.get(yard.grid).chunks().find(key)};
    scene.edit(yard.grid).put(put);
  });
  time("all_lamps", [&](int i) { scene.edit(yard.glow).emission.x = static_cast<float>(2 + i % 2); });
}

/// One of many small grids moves, and another comes and goes.
void measure_grids(device::Device& device, int count) {
  Scene scene;
  const Id<VoxelGrid> grid = scene.add(VoxelGrid{});
  scene.edit(grid).set({}, Voxel::color(9, 9, 9));
  for (int i = 0; i < count; ++i)
    scene.add(Object{grid, {}, Transform::translate(Double3(Int3{i % 100, 0, i / 100}) * 2)});
  render::DeviceScene built(scene, UpAxis::y, device);
  std::vector<double> times;
  for (int i = 0; i < edits; ++i) {
    const double start = wall_seconds();
    scene.edit(scene.id_at<Object>(i * 37 % count)).transform.origin.y += 1;
    scene.edit(scene.id_at<Object>(i / 2 % count)).visible = i % 2 != 0;
    built.update(scene, UpAxis::y, false);
    times.push_back((wall_seconds() - start) * 1e6);
  }
  report(fmt::format("grids_{}", count), median(times), "us");
}

void run(const Arguments& arguments) {
  const auto device = open_device(arguments[0]);
  measure(*device, "small", 64);
  measure(*device, "large", 1024);
  for (const int count : {100, 100'000}) measure_grids(*device, count);
}

}  // namespace
}  // namespace voxlume::bench

int main(int argc, char** argv) {
  return voxlume::bench::run_program(argc, argv, 1, "ISA", voxlume::bench::run);
}
