#include "device/cpu/cpu_device.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "base/memory.hpp"
#include "base/parallel.hpp"
#include "base/stopwatch.hpp"
#include "device/cpu/run_pass.hpp"

namespace voxlume::cpu {
namespace {

class CpuDevice final : public device::Device {
 public:
  explicit CpuDevice(const Kernels& kernels) : kernels_(kernels) {}

  [[nodiscard]] layout::BvhFormat bvh_format() const override {
    return static_cast<layout::BvhFormat>(kernels_.lanes);
  }

  const void* mirror(std::size_t /*slot*/, std::span<const std::byte> bytes,
                     std::span<const std::span<const std::byte>> /*changed*/) override {
    return bytes.data();
  }

  void render(const layout::Scene& scene, const layout::Frame& frame, const device::TileJobs& jobs) override {
    parallel_for(jobs.tiles.size(), 1, [&](std::size_t i) {
      if (!jobs.wanted(i)) return;
      layout::TileSums sums{};
      jobs.done(i, sums, kernels_.render_tile(scene, frame, jobs.tiles[i], sums));
    });
  }

  std::uint64_t run(layout::Stage stage, const layout::Scene& scene, const layout::Frame& frame,
                    const layout::Realtime& now) override {
    // Little work is cut finer, so that every thread has some.
    const int height =
        now.columns * now.rows < 32 * strip_width * strip_height ? strip_height / 2 : strip_height;
    const int across = (now.columns + strip_width - 1) / strip_width, down = (now.rows + height - 1) / height;
    std::atomic<std::uint64_t> rays = 0;
    parallel_for(static_cast<std::size_t>(across) * down, 1, [&](std::size_t i) {
      const int x = static_cast<int>(i) % across * strip_width, y = static_cast<int>(i) / across * height;
      rays +=
          kernels_.run_strip(stage, scene, frame, now,
                             {x, y, std::min(strip_width, now.columns - x), std::min(height, now.rows - y)});
    });
    return rays;
  }

  double trace(const layout::Scene& scene, const layout::RayColumns& rays,
               const layout::HitColumns& hits) override {
    const Stopwatch clock;
    kernels_.trace(scene, rays, hits);
    return clock.seconds();
  }

  device::Memory allocate(std::size_t bytes) override { return allocate_zeroed(bytes); }
  void upload(void* to, const void* from, std::size_t bytes) override { std::memcpy(to, from, bytes); }
  void download(void* to, const void* from, std::size_t bytes) override { std::memcpy(to, from, bytes); }

  void run(const PassCode& code, const layout::PassArguments& arguments) override {
    run_pass(kernels_.lanes == 16 ? *code.avx512 : kernels_.lanes == 8 ? *code.avx2 : *code.sse4, arguments);
  }

  double time(const std::function<void()>& work) override {
    const Stopwatch clock;
    work();
    return clock.seconds();
  }

 private:
  const Kernels& kernels_;
};

}  // namespace

std::unique_ptr<device::Device> make_device(const Kernels& kernels) {
  return std::make_unique<CpuDevice>(kernels);
}

}  // namespace voxlume::cpu
