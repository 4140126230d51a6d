/// The memory that a 1024x256x1024 terrain takes, in the scene and on the device.
#include "common/program.hpp"
#include "ours/target.hpp"
#include "ours/terrain.hpp"
#include "render/upload/device_scene.hpp"

namespace voxlume::bench {
namespace {

void run(const Arguments& /*arguments*/) {
  Scene scene;
  const auto grid = scene.add(Terrain(1024, 192).grid(scene.add(Material{})));
  scene.add(Object{grid});
  const auto device = device::cpu_targets().back().open();
  const render::DeviceScene built(scene, UpAxis::y, *device);
  const double stored = scene.get(grid).memory_bytes() / 1e6, uploaded = built.voxels().bytes() / 1e6;
  report("memory", stored + uploaded,
         fmt::format("MB; {:.1f} in the scene and {:.1f} on the device, for {} voxels", stored, uploaded,
                     scene.get(grid).count()));
}

}  // namespace
}  // namespace voxlume::bench

int main(int argc, char** argv) {
  return voxlume::bench::run_program(argc, argv, 0, "", voxlume::bench::run);
}
