#include "device/cpu/cpu_device.hpp"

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

  const void* mirror(std::size_t /*slot*/, std::span<const std::byte> bytes) override { return bytes.data(); }

  void render(const layout::Scene& scene, const layout::Frame& frame, const device::TileJobs& jobs) override {
    parallel_for(jobs.tiles.size(), 1, [&](std::size_t i) {
      if (!jobs.wanted(i)) return;
      layout::TileSums sums{};
      jobs.done(i, sums, kernels_.render_tile(scene, frame, jobs.tiles[i], sums));
    });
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
