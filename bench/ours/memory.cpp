/// The memory that a terrain of 256 layers takes when all of it is resident, and what a block edit takes
/// there.
#include <sys/resource.h>

#include "common/program.hpp"
#include "ours/target.hpp"
#include "ours/terrain.hpp"
#include "render/upload/device_scene.hpp"

namespace voxlume::bench {
namespace {

constexpr int tile_width = 1024, depth = 192, edits = 1000;

/// The hills repeat, because `Terrain` is a plain array. Each repeat has chunks of its own.
VoxelGrid land(int width, Id<Material> material) {
  const Terrain tile(tile_width, depth);
  VoxelGrid grid;
  grid.block_types.assign(Terrain::block_count - 1, {material});
  grid.fill({}, {width, tile.size().y, width}, [&](Int3 cell) {
    const Terrain::Block block = tile.at({cell.x % tile_width, cell.y, cell.z % tile_width});
    return block == Terrain::air ? Voxel{} : Voxel::block(block - 1);
  });
  return grid;
}

/// From the call until the device has the change. It digs at the surface and builds high above it, by turns.
void time_edits(Scene& scene, Id<VoxelGrid> grid, render::DeviceScene& built, int width) {
  std::vector<double> times;
  for (int i = 0; i < edits; ++i) {
    Int3 cell{i * 131 % width, 255, i * 293 % width};
    while (!scene.get(grid).get(cell)) --cell.y;
    const bool digs = i % 2 == 0;
    const double start = thread_seconds();
    scene.edit(grid).set(cell + Int3{0, digs ? 0 : 8, 0}, digs ? Voxel{} : Voxel::block(0));
    built.update(scene, UpAxis::y, false);
    times.push_back(1000 * (thread_seconds() - start));
  }
  std::ranges::sort(times);
  report("edit", median(times),
         fmt::format("ms; 99% within {:.2f}, and the slowest took {:.2f}", times[edits * 99 / 100],
                     times.back()));
}

void run(const Arguments& arguments) {
  const int width = arguments.empty() ? tile_width : std::stoi(arguments[0]);
  if (width < 1) fail("the width must be at least 1");
  Scene scene;
  const auto grid = scene.add(land(width, scene.add(Material{})));
  scene.add(Object{grid});
  const std::vector<device::Target> targets = device::cpu_targets();
  const auto device =
      std::ranges::find_if(targets, [](const auto& t) { return t.info.passed_over.empty(); })->open();
  render::DeviceScene built(scene, UpAxis::y, *device);
  const double stored = scene.get(grid).memory_bytes() / 1e6, uploaded = built.voxels().bytes() / 1e6;
  report("memory", stored + uploaded,
         fmt::format("MB; {:.1f} in the scene and {:.1f} on the device, for {} voxels", stored, uploaded,
                     scene.get(grid).count()));
  time_edits(scene, grid, built, width);
  rusage used{};
  getrusage(RUSAGE_SELF, &used);
  report("process", used.ru_maxrss * 1024 / 1e6, "MB at the most, all told");
}

}  // namespace
}  // namespace voxlume::bench

int main(int argc, char** argv) {
  return voxlume::bench::run_program(argc, argv, 0, "[WIDTH]", voxlume::bench::run);
}
