#include "device/cpu/cpu_device.hpp"

#include "base/parallel.hpp"
#include "base/stopwatch.hpp"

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

  void develop(std::span<const layout::Triple> radiance, const layout::Development& how,
               std::int32_t* pixels) override {
    parallel_ranges(radiance.size(), 16384, [&](std::size_t begin, std::size_t end) {
      kernels_.develop(radiance.data() + begin, end - begin, how, pixels + begin);
    });
  }

 private:
  const Kernels& kernels_;
};

}  // namespace

std::unique_ptr<device::Device> make_device(const Kernels& kernels) {
  return std::make_unique<CpuDevice>(kernels);
}

}  // namespace voxlume::cpu
