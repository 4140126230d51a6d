/// One thread takes a tile's paths through every stage, in queues that stay in its cache.

#include "device/cpu/target/schedule.hpp"
#include "kernel/path/stages.hpp"
#include "lanes/packer.hpp"

namespace voxlume::VOXLUME_TARGET {
namespace {

/// Rays, each with an `Item`, and no gaps between them.
template <class Item>
struct Queue {
  int size = 0;
  Ray rays[max_packets + 1];
  Item items[max_packets + 1];

  /// Appends the lanes of `keep`, and returns the packer so that more can go along.
  VOXLUME_KERNEL Packer push(Mask keep, const Ray& ray, const Item& item) {
    const Packer packer(size, keep);
    packer.append(rays, ray);
    packer.append(items, item);
    return packer;
  }

  /// Makes the lanes after the last ray idle, empties the queue for refilling, and returns its packets.
  VOXLUME_KERNEL int drain() {
    Float& last = rays[size / lane_count].t_max;
    last = select(first_lanes(size % lane_count), last, -1.0f);
    const int packets = packets_for(size);
    size = 0;
    return packets;
  }
};

class TileRenderer {
 public:
  TileRenderer(const layout::Scene& scene, const layout::Frame& frame, layout::TileSums& sums)
      : scene_(scene), frame_(frame), sums_(sums) {}

  std::uint64_t run(const layout::Tile& tile) {
    constexpr int samples_in_flight = max_packets * lane_count / layout::tile_pixels;
    for (int done = 0; done < tile.sample_count; done += samples_in_flight) {
      const int left = tile.sample_count - done;
      start(tile, tile.first_sample + done, left < samples_in_flight ? left : samples_in_flight);
      for (int bounces = 0; paths_.size > 0; ++bounces) {
        extend(bounces);
        shade(bounces);
        settle(sun_, bounces == 0);
        settle(lamps_, false);
      }
    }
    return ray_count_;
  }

 private:
  VOXLUME_KERNEL void add(Mask lanes, Int pixel, Vec3 radiance) {
    add_to_rows(sums_.rows[0], select(lanes, pixel, layout::tile_pixels), radiance.x, radiance.y, radiance.z);
  }

  /// A pixel's samples are neighbours in a packet, and pixels follow a Z curve, so that packets are narrow.
  [[gnu::noinline]] void start(const layout::Tile& tile, int first_sample, int samples) {
    const int shift = samples > 2 ? 2 : samples - 1;
    for (int i = 0; i < layout::tile_pixels << shift; i += lane_count) {
      const Int index = lane_index() + i, sample = index & ((1 << shift) - 1);
      const auto [x, y] = z_curve(index >> shift);
      const PathRay next =
          generate(frame_, x + tile.x, y + tile.y, sample + first_sample, x + y * layout::tile_side);
      paths_.push((x < tile.width) & (y < tile.height) & (sample < samples) & (next.ray.t_max >= 0.0f),
                  next.ray, next.path);
    }
  }

  /// Traces the paths' rays, and keeps the paths that hit something.
  [[gnu::noinline]] void extend(int bounces) {
    ray_count_ += paths_.size;
    const int packets = paths_.drain();
    trace<Query::closest>(scene_, paths_.rays, hits_, packets, bounces == 0);
    for (int p = 0; p < packets; ++p) {
      const Ray& ray = paths_.rays[p];
      const Path& path = paths_.items[p];
      const Mask hit = hits_[p].source != layout::hit_nothing, escaped = (ray.t_max >= 0.0f) & !hit;
      if (any(escaped)) add(escaped, path.pixel, escape(frame_, ray, path, bounces));
      if (all(hit) && paths_.size == p * lane_count) {
        paths_.size += lane_count;
      } else {
        paths_.push(hit, ray, path).append(hits_, hits_[p]);
      }
    }
  }

  [[gnu::noinline]] void shade(int bounces) {
    const int packets = paths_.drain();
    for (int p = 0; p < packets; ++p) {
      const Path& path = paths_.items[p];
      const PathVertex vertex(scene_, frame_, paths_.rays[p], path, hits_[p], bounces);
      if (any(vertex.emits())) add(vertex.emits(), path.pixel, vertex.emitted());
      vertex.go_on(
          [&](const Connection& c) VOXLUME_LAMBDA { sun_.push(c.ray.t_max >= 0.0f, c.ray, c.shadow); },
          [&](const Connection& c) VOXLUME_LAMBDA { lamps_.push(c.ray.t_max >= 0.0f, c.ray, c.shadow); },
          [&](const PathRay& next)
              VOXLUME_LAMBDA { paths_.push(next.ray.t_max >= 0.0f, next.ray, next.path); });
    }
  }

  /// Traces shadow rays, and adds the light of those that get through.
  [[gnu::noinline]] void settle(Queue<Shadow>& queue, bool coherent) {
    for (int crossings = frame_.shadow_crossings; queue.size > 0; --crossings) {
      ray_count_ += queue.size;
      const int packets = queue.drain();
      (crossings > 0 ? trace<Query::closest> : trace<Query::any>)(scene_, queue.rays, hits_, packets,
                                                                  coherent);
      for (int p = 0; p < packets; ++p) {
        const Mask blocked = hits_[p].source != layout::hit_nothing;
        add((queue.rays[p].t_max >= 0.0f) & !blocked, queue.items[p].pixel, queue.items[p].radiance);
        if (crossings == 0 || !any(blocked)) continue;
        const Connection beyond = cross_glass(scene_, queue.rays[p], queue.items[p], hits_[p]);
        queue.push(beyond.ray.t_max >= 0.0f, beyond.ray, beyond.shadow);
      }
    }
  }

  const layout::Scene& scene_;
  const layout::Frame& frame_;
  layout::TileSums& sums_;
  std::uint64_t ray_count_ = 0;
  Queue<Path> paths_;
  Queue<Shadow> sun_, lamps_;
  Hit hits_[max_packets + 1];
};

}  // namespace

std::uint64_t render_tile(const layout::Scene& scene, const layout::Frame& frame, const layout::Tile& tile,
                          layout::TileSums& sums) {
  return TileRenderer(scene, frame, sums).run(tile);
}

}  // namespace voxlume::VOXLUME_TARGET
