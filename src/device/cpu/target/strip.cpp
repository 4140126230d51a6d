/// The schedule of a real-time stage for one strip of pixels.

#include "device/cpu/target/queues.hpp"
#include "kernel/realtime/stages.hpp"
#include "layout/bvh.hpp"

namespace voxlume::VOXLUME_TARGET {
namespace {

constexpr int strip_pixels = cpu::strip_width * cpu::strip_height;
static_assert(strip_pixels <= max_packets * lane_count);

template <class Visit>
VOXLUME_KERNEL void each_packet(const layout::Tile& strip, Visit visit) {
  for (int y = 0; y < strip.height; ++y) {
    for (int x = 0; x < strip.width; x += lane_count)
      visit(Pixel{strip.x + x, strip.y + y}, lane_index() + (y * cpu::strip_width + x));
  }
}

/// In squares of 8x8 pixels, so that packets and beams are narrow.
template <class S>
VOXLUME_KERNEL void start_sight(const S& stage, const layout::Tile& strip, Queues& queues) {
  static_assert(cpu::strip_height == 8);
  for (int i = 0; i < (strip.width + 7) / 8 * 64; i += lane_count) {
    const PixelPlace within = z_curve((lane_index() + i) & 63);
    const Int x = within.x + i / 64 * 8, y = within.y;
    PathRay next = stage.start(x + strip.x, y + strip.y, y * cpu::strip_width + x);
    next.ray.t_max = select((x < strip.width) & (y < strip.height), next.ray.t_max, -1.0f);
    queues.push(next);
  }
}

template <class S>
[[gnu::noinline]] void meet(const S& stage, Queues& queues, int packets, int depth) {
  for (int p = 0; p < packets; ++p) {
    Ray& ray = queues.paths.rays[p];
    stage.meet(ray, queues.paths.items[p], queues.hits[p], ray.t_max >= 0.0f, depth);
    if (S::is_sight && any(ray.t_max >= 0.0f)) queues.push({ray, queues.paths.items[p]});
  }
}

template <class S>
[[gnu::noinline]] void resume(const S& stage, typename S::Later* later, int packets) {
  VOXLUME_UNROLL
  for (int step = 0; step < S::later_steps; ++step) {
    for (int p = 0; p < packets; ++p) stage.resume(step, later[p]);
  }
}

template <class S>
  requires S::sees_shadows
[[gnu::noinline]] void meet(const S& stage, Queues& queues, int packets, int depth) {
  typename S::Later later[max_packets];
  for (int p = 0; p < packets; ++p) {
    Ray& ray = queues.paths.rays[p];
    stage.meet(ray, queues.paths.items[p], queues.hits[p], ray.t_max >= 0.0f, depth, queues, later[p]);
    if (any(ray.t_max >= 0.0f)) queues.push({ray, queues.paths.items[p]});
  }
  resume(stage, later, packets);
}

template <class S>
[[gnu::noinline]] std::uint64_t run(const layout::Scene& scene, const layout::Frame& frame,
                                    const layout::Realtime& now, const layout::Tile& strip) {
  alignas(64) float words[(layout::most_stage_rows * strip_pixels + 1) * 4];
  const Rows rows{words, strip_pixels, layout::most_stage_rows * strip_pixels};
  const S stage{Stage{scene, frame, now, rows}};
  __builtin_memset(words, 0, sizeof(float) * 4 * stage.summed_rows() * strip_pixels);
  Queues queues(scene, frame, rows);
  if constexpr (S::is_sight) {
    start_sight(stage, strip, queues);
  } else {
    each_packet(strip, [&](Pixel pixel, Int index) VOXLUME_LAMBDA { stage.begin(pixel, index, queues); });
  }
  queues.settle(S::has_paths && !S::is_scattered);
  if constexpr (S::has_paths) {
    for (int depth = S::is_sight ? 0 : 1; queues.paths.size > 0; ++depth) {
      // Among voxels alone, mirrors and glass are flat, so what the camera sees in them stays together.
      const bool coherent =
          depth == 0 || S::is_coherent || (S::sees_shadows && scene.root == layout::link_none);
      const int packets = queues.extend(coherent);
      if (!S::is_sight) queues.pass_media(packets, depth);
      meet(stage, queues, packets, depth);
      if (!S::is_sight) queues.shade(packets, depth);
      queues.settle(coherent);
    }
  }
  each_packet(strip, [&](Pixel pixel, Int index) VOXLUME_LAMBDA { stage.finish(pixel, index); });
  return queues.ray_count;
}

}  // namespace

std::uint64_t run_strip(layout::Stage stage, const layout::Scene& scene, const layout::Frame& frame,
                        const layout::Realtime& now, const layout::Tile& strip) {
#define VOXLUME_CASE(name, with) \
  case layout::Stage::name: return run<name>(scene, frame, now, strip);
  switch (stage) { VOXLUME_STAGES(VOXLUME_CASE, ) }
  return 0;
}

}  // namespace voxlume::VOXLUME_TARGET
