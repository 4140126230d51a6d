#include "device/gpu/gpu_device.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/parallel.hpp"
#include "base/stopwatch.hpp"
#include "device/gpu/arrays.hpp"

namespace voxlume::gpu {
namespace {

/// Waves start small, and grow while one takes less than this. A wave is many launches, so each stays far
/// under a desktop's watchdog, and a stop is prompt.
constexpr double wave_seconds = 0.05;
constexpr std::size_t least_wave = 1 << 14;

class GpuDevice final : public device::Device {
 public:
  explicit GpuDevice(std::unique_ptr<Machine> machine) : machine_(std::move(machine)) {}

  [[nodiscard]] layout::BvhFormat bvh_format() const override { return layout::BvhFormat::compressed; }

  const void* mirror(std::size_t slot, std::span<const std::byte> bytes) override {
    wave_size_ = least_wave;  // The new scene may be far slower.
    mirrors_.resize(std::max(mirrors_.size(), slot + 1));
    return mirrors_[slot].update(*machine_, bytes);
  }

  void render(const layout::Scene& scene, const layout::Frame& frame, const device::TileJobs& jobs) override {
    for (std::size_t next = 0; next < jobs.tiles.size();) {
      std::vector<std::size_t> indices;
      std::vector<layout::Tile> tiles;
      int samples = 0;
      for (; next < jobs.tiles.size() && tiles.size() * layout::tile_pixels * samples < wave_size_; ++next) {
        if (!jobs.wanted(next)) continue;
        // Every tile of a wave has as many paths as the one with the most.
        if (!tiles.empty() && jobs.tiles[next].sample_count > samples) break;
        samples = std::max(samples, jobs.tiles[next].sample_count);
        indices.push_back(next);
        tiles.push_back(jobs.tiles[next]);
      }
      if (tiles.empty()) return;
      const Stopwatch clock;
      const std::vector<layout::TileSums> sums =
          run_wave({.scene = scene, .frame = frame, .samples = samples}, tiles);
      pace(tiles.size() * layout::tile_pixels * samples, clock.seconds());
      parallel_for(tiles.size(), 16, [&](std::size_t i) {
        std::uint64_t rays = 0;
        for (int pixel = 0; pixel < layout::tile_pixels; ++pixel)
          rays += static_cast<std::uint64_t>(sums[i].rows[pixel][3]);
        jobs.done(indices[i], sums[i], rays);
      });
    }
  }

  double trace(const layout::Scene& scene, const layout::RayColumns& in,
               const layout::HitColumns& out) override {
    double seconds = 0;
    for (std::size_t begin = 0; begin < in.count;) {
      std::vector<Ray> rays(std::min(in.count - begin, wave_size_));
      for (std::size_t i = 0, at = begin; i < rays.size(); ++i, ++at) {
        rays[i] = {{in.origin[0][at], in.origin[1][at], in.origin[2][at]},
                   {in.direction[0][at], in.direction[1][at], in.direction[2][at]},
                   std::min(in.t_max[at], layout::far_away)};
      }
      const Launch launch{.count = static_cast<std::int32_t>(rays.size()),
                          .scene = scene,
                          .in = {rays_[0].upload(*machine_, rays)},
                          .hits = hits_.reserve(*machine_, rays.size())};
      const double taken = machine_->time([&] { trace(launch, in.query); });
      pace(rays.size(), taken);
      seconds += taken;
      for (const Hit& hit : download(launch.hits, rays.size())) {
        out.t[begin] = hit.t;
        out.source[begin] = hit.source;
        out.primitive[begin++] = hit.primitive;
      }
    }
    return seconds;
  }

  void develop(std::span<const layout::Triple> radiance, float gain, layout::ToneMap map,
               std::int32_t* pixels) override {
    for (std::size_t begin = 0; begin < radiance.size(); begin += machine_->most_paths()) {
      const auto part = radiance.subspan(begin, std::min(radiance.size() - begin, machine_->most_paths()));
      const Launch launch{.count = static_cast<std::int32_t>(part.size()),
                          .radiance = radiance_.upload(*machine_, part),
                          .pixels = pixels_.reserve(*machine_, part.size()),
                          .gain = gain,
                          .tone_map = map};
      machine_->launch(Kernel::develop_pixels, launch);
      machine_->download(pixels + begin, launch.pixels, part.size() * sizeof(std::int32_t));
    }
  }

 private:
  /// Of the next paths, and of the shadow rays to the sun and to lamps.
  using Sizes = std::array<std::int32_t, 3>;

  template <class T>
  std::vector<T> download(const T* from, std::size_t count) {
    std::vector<T> items(count);
    machine_->download(items.data(), from, count * sizeof(T));
    return items;
  }

  void pace(std::size_t size, double seconds) {
    if (seconds > 2 * wave_seconds) wave_size_ = std::max(wave_size_ / 2, least_wave);
    if (seconds < wave_seconds && size >= wave_size_)
      wave_size_ = std::min(wave_size_ * 2, std::max(machine_->most_paths(), least_wave));
  }

  /// The voxel kernels also find the ground, and so start every hit.
  void trace(const Launch& launch, layout::Query query) {
    const bool closest = query == layout::Query::closest;
    machine_->launch(closest ? Kernel::closest_in_voxels : Kernel::any_in_voxels, launch);
    if (launch.scene.root != layout::link_none)
      machine_->launch(closest ? Kernel::closest_in_bvh : Kernel::any_in_bvh, launch);
  }

  /// Runs a kernel that appends to the queues, which start empty, and returns their sizes.
  Sizes fill(Kernel kernel, Launch& launch) {
    launch.next.size = sizes_.upload(*machine_, Sizes{});
    launch.sun.size = launch.next.size + 1;
    launch.lamps.size = launch.next.size + 2;
    machine_->launch(kernel, launch);
    Sizes sizes;
    machine_->download(sizes.data(), launch.next.size, sizeof sizes);
    return sizes;
  }

  void settle(Launch launch, const Queue& shadows, std::int32_t count) {
    if (count == 0) return;
    launch.in = shadows;
    launch.count = count;
    trace(launch, layout::Query::any);
    machine_->launch(Kernel::settle_shadows, launch);
  }

  std::vector<layout::TileSums> run_wave(Launch launch, std::span<const layout::Tile> tiles) {
    const std::size_t pixels = tiles.size() * layout::tile_pixels, paths = pixels * launch.samples;
    const std::array queues{&launch.in, &launch.next, &launch.sun, &launch.lamps};
    for (std::size_t i = 0; i < queues.size(); ++i)
      *queues[i] = {rays_[i].reserve(*machine_, paths), items_[i].reserve(*machine_, paths)};
    launch.hits = hits_.reserve(*machine_, paths);
    launch.tallies = tallies_.reserve(*machine_, paths);
    launch.tiles = tiles_.upload(*machine_, tiles);
    launch.sums = sums_.reserve(*machine_, tiles.size());

    launch.count = static_cast<std::int32_t>(paths);
    for (Sizes sizes = fill(Kernel::start_paths, launch); sizes[0] > 0; ++launch.bounces) {
      std::swap(launch.in, launch.next);
      launch.count = sizes[0];
      trace(launch, layout::Query::closest);
      sizes = fill(Kernel::shade_paths, launch);
      settle(launch, launch.sun, sizes[1]);
      settle(launch, launch.lamps, sizes[2]);
    }
    launch.count = static_cast<std::int32_t>(pixels);
    machine_->launch(Kernel::sum_tiles, launch);
    return download(launch.sums, tiles.size());
  }

  std::unique_ptr<Machine> machine_;  // First, so that it outlives its memory.
  std::size_t wave_size_ = least_wave;
  std::vector<Mirror> mirrors_;
  std::array<Scratch<Ray>, 4> rays_;
  std::array<Scratch<Item>, 4> items_;
  Scratch<Hit> hits_;
  Scratch<Tally> tallies_;
  Scratch<layout::Tile> tiles_;
  Scratch<layout::TileSums> sums_;
  Scratch<std::int32_t> sizes_, pixels_;
  Scratch<layout::Triple> radiance_;
};

}  // namespace

std::unique_ptr<device::Device> make_device(std::unique_ptr<Machine> machine) {
  return std::make_unique<GpuDevice>(std::move(machine));
}

}  // namespace voxlume::gpu
