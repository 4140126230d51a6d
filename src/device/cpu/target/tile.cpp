/// One thread takes a tile's paths through every stage, in queues that stay in its cache.

#include "device/cpu/target/schedule.hpp"
#include "kernel/path/vertex.hpp"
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
      for (int depth = 0; paths_.size > 0; ++depth) {
        const int packets = extend(depth);
        if (frame_.fog_light) gather_fog_light(packets, depth);
        sort_out(packets);
        settle(lamps_, false);
        shade(depth);
        settle(sky_, depth == 0 && frame_.sky.map_chance == 0);
        settle(lamps_, false);
      }
    }
    return ray_count_;
  }

 private:
  VOXLUME_KERNEL void add(Mask lanes, Int pixel, const Deposit& deposit) {
    const auto& [color, fourth] = deposit;
    add_to_rows(sums_.rows[0], select(lanes, pixel, layout::tile_pixels), color.x, color.y, color.z, fourth);
  }

  /// A pixel's samples are neighbours in a packet, and pixels follow a Z curve, so that packets are narrow.
  [[gnu::noinline]] void start(const layout::Tile& tile, int first_sample, int samples) {
    const int shift = samples > 2 ? 2 : samples - 1;
    for (int i = 0; i < layout::tile_pixels << shift; i += lane_count) {
      const Int index = lane_index() + i, sample = index & ((1 << shift) - 1);
      const auto [x, y] = z_curve(index >> shift);
      const PathRay next =
          generate(scene_, frame_, x + tile.x, y + tile.y, sample + first_sample, x + y * layout::tile_side);
      const Mask wanted = (x < tile.width) & (y < tile.height) & (sample < samples),
                 blank = wanted & (next.ray.t_max < 0.0f);
      if (any(blank)) add(blank, next.path.pixel, nothing_seen(frame_));
      paths_.push(wanted & !blank, next.ray, next.path);
    }
  }

  /// Traces the paths' rays, and returns their packets.
  int extend(int depth) {
    ray_count_ += paths_.size;
    const int packets = paths_.drain();
    trace<Query::closest>(scene_, paths_.rays, hits_, packets, depth == 0);
    return packets;
  }

  void gather_fog_light(int packets, int depth) {
    for (int p = 0; p < packets; ++p) {
      const Connection c = light_fog(scene_, frame_, paths_.rays[p], paths_.items[p], hits_[p], depth);
      lamps_.push(c.ray.t_max >= 0.0f, c.ray, c.shadow);
    }
  }

  /// Keeps the paths that do not escape.
  [[gnu::noinline]] void sort_out(int packets) {
    for (int p = 0; p < packets; ++p) {
      const Ray& ray = paths_.rays[p];
      const Path& path = paths_.items[p];
      const Mask active = ray.t_max >= 0.0f, escaped = active & escapes(frame_, ray, path, hits_[p]),
                 kept = active & !escaped;
      if (any(escaped)) add(escaped, path.pixel, escape(scene_, frame_, ray, path));
      if (all(kept) && paths_.size == p * lane_count) {
        paths_.size += lane_count;
      } else if (any(kept)) {
        paths_.push(kept, ray, path).append(hits_, hits_[p]);
      }
    }
  }

  [[gnu::noinline]] void shade(int depth) {
    const int packets = paths_.drain();
    for (int p = 0; p < packets; ++p) {
      const Path& path = paths_.items[p];
      PathVertex(scene_, frame_, paths_.rays[p], path, hits_[p], depth)
          .shade([&](Mask lanes, const Deposit& deposit) VOXLUME_LAMBDA { add(lanes, path.pixel, deposit); },
                 [&](const Connection& c) VOXLUME_LAMBDA { sky_.push(c.ray.t_max >= 0.0f, c.ray, c.shadow); },
                 [&](const Connection& c)
                     VOXLUME_LAMBDA { lamps_.push(c.ray.t_max >= 0.0f, c.ray, c.shadow); },
                 [&](const PathRay& next)
                     VOXLUME_LAMBDA { paths_.push(next.ray.t_max >= 0.0f, next.ray, next.path); });
    }
  }

  /// Traces shadow rays, and adds the light of those that get through.
  [[gnu::noinline]] void settle(Queue<Shadow>& queue, bool coherent) {
    for (int crossings = frame_.shadow_crossings; queue.size > 0; --crossings) {
      ray_count_ += queue.size;
      const int packets = queue.drain();
      (crossings > 0 ? trace<Query::closest> : trace<Query::any>)(scene_, queue.rays, blockers_, packets,
                                                                  coherent);
      for (int p = 0; p < packets; ++p) {
        const Ray& ray = queue.rays[p];
        const Shadow& shadow = queue.items[p];
        const Mask blocked = blockers_[p].source != layout::hit_nothing;
        add((ray.t_max >= 0.0f) & !blocked, shadow.pixel,
            {light_at(scene_, frame_, ray, shadow, ray.t_max), 0.0f});
        if (crossings == 0 || !any(blocked)) continue;
        const Connection beyond = cross_surface(scene_, frame_, ray, shadow, blockers_[p]);
        queue.push(beyond.ray.t_max >= 0.0f, beyond.ray, beyond.shadow);
      }
    }
  }

  const layout::Scene& scene_;
  const layout::Frame& frame_;
  layout::TileSums& sums_;
  std::uint64_t ray_count_ = 0;
  Queue<Path> paths_;
  Queue<Shadow> sky_, lamps_;
  Hit hits_[max_packets + 1], blockers_[max_packets + 1];
};

}  // namespace

std::uint64_t render_tile(const layout::Scene& scene, const layout::Frame& frame, const layout::Tile& tile,
                          layout::TileSums& sums) {
  return TileRenderer(scene, frame, sums).run(tile);
}

}  // namespace voxlume::VOXLUME_TARGET
