/// The time and memory that our BVH takes, on every core. Given a folder, it leaves the faces there for a
/// peer.
#include "common/program.hpp"
#include "ours/subject.hpp"
#include "ours/target.hpp"
#include "render/upload/device_scene.hpp"

namespace voxlume::bench {
namespace {

void run(const Arguments& arguments) {
  const auto device = open_device(arguments[0]);
  const Subject subject = make_subject(arguments[1]);
  const render::DeviceScene built(subject.scene, UpAxis::y, *device);
  const render::GeometryTables& tables = built.geometry();
  const std::array parts{accel::BvhPart{.triangles = tables.world.triangles}};
  const accel::BvhInput input{
      .vertices = tables.vertices.span(), .triangles = tables.triangles.span(), .parts = parts};

  std::size_t bytes = 0;
  const double seconds = best_seconds(2 * timed_runs, wall_seconds, [&] {
    bytes = accel::build_bvh(input, device->bvh_format()).memory.bytes();
  });
  report("time", seconds * 1e3, fmt::format("ms; {} triangles", input.triangles.size()));
  report("memory", bytes / 1e6, "MB");
  if (arguments.size() > 2) subject.faces().write(arguments[2]);
}

}  // namespace
}  // namespace voxlume::bench

int main(int argc, char** argv) {
  return voxlume::bench::run_program(argc, argv, 2, "ISA sponza.obj [FOLDER]", voxlume::bench::run);
}
