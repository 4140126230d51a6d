#include "device/gpu/gpu_device.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <utility>

#include "base/parallel.hpp"
#include "device/gpu/arrays.hpp"

namespace voxlume::gpu {
namespace {

/// Waves start small, and grow while one takes less than this. A wave is many launches, so each stays far
/// under a desktop's watchdog, and a stop is prompt.
constexpr double wave_seconds = 0.05;
constexpr std::size_t least_wave = 1 << 14;

/// All of a device's memory but the scene's.
struct Workspace {
  std::array<Scratch<Ray>, 5> rays;
  std::array<Scratch<Item>, 5> items;
  Scratch<Hit> hits;
  Scratch<Row> rows;
  Scratch<layout::Tile> tiles;
  Scratch<layout::TileSums> sums;
  Scratch<std::int32_t> sizes;
  Scratch<float> path_rays, ray_counts;
};

class GpuDevice final : public device::Device {
 public:
  explicit GpuDevice(std::unique_ptr<Machine> machine) : machine_(std::move(machine)) {}

  [[nodiscard]] layout::BvhFormat bvh_format() const override { return layout::BvhFormat::compressed; }

  const void* mirror(std::size_t slot, std::span<const std::byte> bytes,
                     std::span<const std::span<const std::byte>> changed) override {
    mirrors_.resize(std::max(mirrors_.size(), slot + 1));
    std::byte* memory = shrinking([&] { return mirrors_[slot].reserve(*machine_, bytes.size()); });
    for (const auto part : changed) {
      machine_->upload(memory + (part.data() - bytes.data()), part.data(), part.size());
      // The new scene may be far slower, and may leave more room.
      wave_size_ = least_wave;
      largest_wave_ = std::max(machine_->most_paths(), least_wave);
    }
    return memory;
  }

  void render(const layout::Scene& scene, const layout::Frame& frame, const device::TileJobs& jobs) override {
    for (std::size_t next = 0; next < jobs.tiles.size();)
      next = shrinking([&] { return render_wave({.scene = scene, .frame = frame}, jobs, next); });
  }

  std::uint64_t run(layout::Stage stage, const layout::Scene& scene, const layout::Frame& frame,
                    const layout::Realtime& now) override {
    ray_count_ = 0;
    for (int top = 0; top < now.rows;)
      top = shrinking(
          [&] { return run_stage(stage, {.scene = scene, .frame = frame, .top = top, .now = now}); });
    return ray_count_;
  }

  double trace(const layout::Scene& scene, const layout::RayColumns& in,
               const layout::HitColumns& out) override {
    double seconds = 0;
    for (std::size_t next = 0; next < in.count;) {
      const Launch launch = shrinking([&] { return upload_rays(scene, in, next); });
      const double taken = machine_->time([&] { trace(launch, in.query); });
      pace(launch.count, taken);
      seconds += taken;
      for (const Hit& hit : download(launch.hits, launch.count)) {
        out.t[next] = hit.t;
        out.source[next] = hit.source;
        out.primitive[next++] = hit.primitive;
      }
    }
    return seconds;
  }

  device::Memory allocate(std::size_t bytes) override {
    device::Memory memory = machine_->allocate(bytes);
    const std::vector<std::byte> zeros(std::min<std::size_t>(bytes, 1 << 22));
    for (std::size_t done = 0; done < bytes; done += zeros.size())
      upload(static_cast<std::byte*>(memory.get()) + done, zeros.data(),
             std::min(bytes - done, zeros.size()));
    return memory;
  }
  void upload(void* to, const void* from, std::size_t bytes) override { machine_->upload(to, from, bytes); }
  void download(void* to, const void* from, std::size_t bytes) override {
    machine_->download(to, from, bytes);
  }
  void run(const PassCode& code, const layout::PassArguments& arguments) override {
    machine_->run(code, arguments);
  }
  double time(const std::function<void()>& work) override { return machine_->time(work); }

 private:
  /// Of the next paths, and of the shadow rays to the sky, to lamps and from fog.
  using Sizes = std::array<std::int32_t, 4>;

  /// While `step` finds no room, frees the workspace and tries it again with a smaller wave.
  template <class Step>
  std::invoke_result_t<Step> shrinking(const Step& step) {
    for (bool last_try = false; !last_try;) {
      try {
        return step();
      } catch (const NoRoom&) {
        work_ = {};
        last_try = wave_size_ <= 2 * least_wave;
        largest_wave_ = wave_size_ = std::max(wave_size_ / 2, least_wave);
      }
    }
    return step();
  }

  template <class T>
  std::vector<T> download(const T* from, std::size_t count) {
    std::vector<T> items(count);
    machine_->download(items.data(), from, count * sizeof(T));
    return items;
  }

  void pace(std::size_t size, double seconds) {
    if (seconds > 2 * wave_seconds) wave_size_ = std::max(wave_size_ / 2, least_wave);
    if (seconds < wave_seconds && size >= wave_size_) wave_size_ = std::min(wave_size_ * 2, largest_wave_);
  }

  /// One wave of them, from `first` on.
  Launch upload_rays(const layout::Scene& scene, const layout::RayColumns& in, std::size_t first) {
    std::vector<Ray> rays(std::min(in.count - first, wave_size_));
    for (std::size_t i = 0, at = first; i < rays.size(); ++i, ++at) {
      rays[i] = {{in.origin[0][at], in.origin[1][at], in.origin[2][at]},
                 {in.direction[0][at], in.direction[1][at], in.direction[2][at]},
                 std::min(in.t_max[at], layout::far_away)};
    }
    return {.count = static_cast<std::int32_t>(rays.size()),
            .scene = scene,
            .in = {work_.rays[0].upload(*machine_, rays)},
            .hits = work_.hits.reserve(*machine_, rays.size())};
  }

  /// The voxel kernels also find the ground, and so start every hit.
  void trace(const Launch& launch, layout::Query query) {
    ray_count_ += launch.count;
    const bool closest = query == layout::Query::closest;
    machine_->launch(closest ? Kernel::closest_in_voxels : Kernel::any_in_voxels, launch);
    if (launch.scene.root != layout::link_none)
      machine_->launch(closest ? Kernel::closest_in_bvh : Kernel::any_in_bvh, launch);
  }

  /// Runs a kernel that appends to the queues, which start empty, and returns their sizes.
  Sizes fill(Kernel kernel, Launch& launch) {
    launch.next.size = work_.sizes.upload(*machine_, Sizes{});
    launch.sky.size = launch.next.size + 1;
    launch.lamps.size = launch.next.size + 2;
    launch.fog.size = launch.next.size + 3;
    machine_->launch(kernel, launch);
    Sizes sizes;
    machine_->download(sizes.data(), launch.next.size, sizeof sizes);
    return sizes;
  }

  /// The paths' old queue is free by now, and takes the shadow rays that cross glass.
  void settle(Launch launch, const Queue& shadows, std::int32_t count) {
    launch.next = std::exchange(launch.in, shadows);
    launch.count = count;
    for (int crossings = 0; crossings < launch.frame.shadow_crossings && launch.count > 0; ++crossings) {
      trace(launch, layout::Query::closest);
      launch.count = fill(Kernel::cross_shadows, launch)[0];
      std::swap(launch.in, launch.next);
    }
    if (launch.count == 0) return;
    trace(launch, layout::Query::any);
    machine_->launch(Kernel::settle_shadows, launch);
  }

  void reserve_queues(Launch& launch, std::size_t paths, bool third_shadows) {
    const std::array queues{&launch.in, &launch.next, &launch.sky, &launch.lamps, &launch.fog};
    for (std::size_t i = 0; i < queues.size() - (third_shadows ? 0 : 1); ++i)
      *queues[i] = {work_.rays[i].reserve(*machine_, paths), work_.items[i].reserve(*machine_, paths)};
    launch.hits = work_.hits.reserve(*machine_, paths);
  }

  void settle(const Launch& launch, const Sizes& sizes) {
    settle(launch, launch.sky, sizes[1]);
    settle(launch, launch.lamps, sizes[2]);
    settle(launch, launch.fog, sizes[3]);
  }

  void extend(Launch& launch, std::int32_t paths) {
    std::swap(launch.in, launch.next);
    launch.count = paths;
    trace(launch, layout::Query::closest);
  }

  /// Takes the paths in `next` to their ends. A real-time stage may `meet` each of their hits first.
  void follow(Launch launch, std::int32_t paths, std::optional<Kernel> meet) {
    for (; paths > 0; ++launch.depth) {
      extend(launch, paths);
      const std::int32_t from_fog = launch.frame.has_media ? fill(Kernel::pass_media, launch)[3] : 0;
      if (meet) machine_->launch(*meet, launch);
      const Sizes sizes = fill(Kernel::shade_paths, launch);
      settle(launch, {0, sizes[1], sizes[2], from_fog});
      paths = sizes[0];
    }
  }

  /// Takes rows from `launch.top` on, and returns the first that it left.
  int run_stage(layout::Stage stage, Launch launch) {
    const auto step = [&](Kernel of_first) {
      return static_cast<Kernel>(static_cast<int>(of_first) + 3 * static_cast<int>(stage));
    };
    const int rows =
        std::clamp(static_cast<int>(largest_wave_ / launch.now.columns), 1, launch.now.rows - launch.top);
    launch.count = launch.pixels = rows * launch.now.columns;
    reserve_queues(launch, launch.pixels, true);
    launch.rows = work_.rows.reserve(*machine_, std::size_t{layout::most_stage_rows} * launch.pixels);

    const Sizes sizes = fill(step(Kernel::begin_Visibility), launch);
    settle(launch, sizes);
    if (stage == layout::Stage::Visibility || stage == layout::Stage::Viewing) {
      for (std::int32_t paths = sizes[0]; paths > 0; ++launch.depth) {
        extend(launch, paths);
        const Sizes met = fill(step(Kernel::meet_Visibility), launch);
        settle(launch, met);
        paths = met[0];
      }
    } else {
      launch.depth = 1;
      follow(launch, sizes[0], step(Kernel::meet_Visibility));
    }
    launch.count = launch.pixels;
    machine_->launch(step(Kernel::finish_Visibility), launch);
    return launch.top + rows;
  }

  struct Wave {
    std::vector<layout::TileSums> sums;
    std::vector<float> rays;  ///< Of each pixel.
  };

  Wave run_wave(Launch launch, std::span<const layout::Tile> tiles) {
    const std::size_t pixels = tiles.size() * layout::tile_pixels, paths = pixels * launch.samples;
    reserve_queues(launch, paths, launch.frame.fog_light);
    launch.rows = work_.rows.reserve(*machine_, paths);
    launch.path_rays = work_.path_rays.reserve(*machine_, paths);
    launch.tiles = work_.tiles.upload(*machine_, tiles);
    launch.sums = work_.sums.reserve(*machine_, tiles.size());
    launch.ray_counts = work_.ray_counts.reserve(*machine_, pixels);

    launch.count = static_cast<std::int32_t>(paths);
    const std::int32_t started = fill(Kernel::start_paths, launch)[0];
    follow(launch, started, std::nullopt);
    launch.count = static_cast<std::int32_t>(pixels);
    machine_->launch(Kernel::sum_tiles, launch);
    return {download(launch.sums, tiles.size()), download(launch.ray_counts, pixels)};
  }

  /// Takes tiles from `next` on, and returns the first that it left.
  std::size_t render_wave(Launch launch, const device::TileJobs& jobs, std::size_t next) {
    std::vector<std::size_t> indices;
    std::vector<layout::Tile> tiles;
    const auto paths = [&] { return tiles.size() * layout::tile_pixels * launch.samples; };
    for (; next < jobs.tiles.size() && paths() < wave_size_; ++next) {
      if (!jobs.wanted(next)) continue;
      // Every tile of a wave has as many paths as the one with the most.
      if (!tiles.empty() && jobs.tiles[next].sample_count > launch.samples) break;
      launch.samples = std::max(launch.samples, jobs.tiles[next].sample_count);
      indices.push_back(next);
      tiles.push_back(jobs.tiles[next]);
    }
    if (tiles.empty()) return next;
    Wave wave;
    pace(paths(), machine_->time([&] { wave = run_wave(launch, tiles); }));
    parallel_for(tiles.size(), 16, [&](std::size_t i) {
      const auto rays = std::span(wave.rays).subspan(i * layout::tile_pixels, layout::tile_pixels);
      jobs.done(indices[i], wave.sums[i],
                static_cast<std::uint64_t>(std::reduce(rays.begin(), rays.end(), 0.0)));
    });
    return next;
  }

  std::unique_ptr<Machine> machine_;  // First, so that it outlives its memory.
  std::size_t wave_size_ = least_wave, largest_wave_ = std::max(machine_->most_paths(), least_wave);
  std::vector<Scratch<std::byte>> mirrors_;
  Workspace work_;
  std::uint64_t ray_count_ = 0;
};

}  // namespace

std::unique_ptr<device::Device> make_device(std::unique_ptr<Machine> machine) {
  return std::make_unique<GpuDevice>(std::move(machine));
}

}  // namespace voxlume::gpu
