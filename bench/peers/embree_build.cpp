/// The time and memory that Embree takes to build a folder's faces at medium quality, on every core.
#include <atomic>

#include "common/program.hpp"
#include "peers/embree.hpp"

namespace voxlume::bench {
namespace {

void run(const Arguments& arguments) {
  const Faces faces = read_padded_faces(arguments[1]);
  std::atomic<ssize_t> bytes = 0;
  const EmbreeDevice device = make_device(arguments[0], widest_frequency_level(arguments[0]));
  const auto count = [](void* total, ssize_t change, bool /*afterwards*/) {
    *static_cast<std::atomic<ssize_t>*>(total) += change;
    return true;
  };
  rtcSetDeviceMemoryMonitorFunction(device.get(), count, &bytes);

  double retained = 0;
  const double seconds = best_seconds(2 * timed_runs, wall_seconds, [&] {
    const EmbreeScene scene = build_scene(device, faces, RTC_BUILD_QUALITY_MEDIUM);
    retained = bytes;
  });
  report("time", seconds * 1e3, "ms");
  report("memory", retained / 1e6, "MB");
}

}  // namespace
}  // namespace voxlume::bench

int main(int argc, char** argv) {
  return voxlume::bench::run_program(argc, argv, 2, "avx512|avx2 FOLDER", voxlume::bench::run);
}
