/// Path mode's schedule for one tile.

#include "device/cpu/target/queues.hpp"

namespace voxlume::VOXLUME_TARGET {
namespace {

/// A pixel's samples are neighbours in a packet, and pixels follow a Z curve, so that packets are narrow.
[[gnu::noinline]] void start(const layout::Scene& scene, const layout::Frame& frame, const layout::Tile& tile,
                             const Rows& rows, Queues& queues) {
  const int samples = tile.sample_count, shift = samples > 2 ? 2 : samples - 1;
  for (int i = 0; i < layout::tile_pixels << shift; i += lane_count) {
    const Int index = lane_index() + i, sample = index & ((1 << shift) - 1);
    const auto [x, y] = z_curve(index >> shift);
    const PathRay next =
        generate(scene, frame, x + tile.x, y + tile.y, sample + tile.first_sample, x + y * layout::tile_side);
    const Mask wanted = (x < tile.width) & (y < tile.height) & (sample < samples),
               blank = wanted & (next.ray.t_max < 0.0f);
    if (any(blank)) rows.add(blank, next.path.pixel, nothing_seen(frame));
    queues.paths.push(wanted & !blank, next.ray, next.path);
  }
}

}  // namespace

std::uint64_t render_tile(const layout::Scene& scene, const layout::Frame& frame, const layout::Tile& tile,
                          layout::TileSums& sums) {
  constexpr int samples_in_flight = max_packets * lane_count / layout::tile_pixels;
  const Rows rows{sums.rows[0], layout::tile_pixels, layout::tile_pixels};
  Queues queues(scene, frame, rows);
  for (int done = 0; done < tile.sample_count; done += samples_in_flight) {
    const int left = tile.sample_count - done;
    start(scene, frame,
          {tile.x, tile.y, tile.width, tile.height, tile.first_sample + done,
           left < samples_in_flight ? left : samples_in_flight},
          rows, queues);
    for (int depth = 0; queues.paths.size > 0; ++depth) {
      const int packets = queues.extend(depth == 0);
      queues.pass_media(packets, depth);
      queues.shade(packets, depth);
      queues.settle(depth == 0);
    }
  }
  return queues.ray_count;
}

}  // namespace voxlume::VOXLUME_TARGET
