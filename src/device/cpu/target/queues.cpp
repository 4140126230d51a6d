#include "device/cpu/target/queues.hpp"

#include "kernel/path/vertex.hpp"

namespace voxlume::VOXLUME_TARGET {

int Queues::extend(bool coherent) {
  ray_count += paths.size;
  const int packets = paths.drain();
  trace<Query::closest>(scene_, paths.rays, hits, packets, coherent);
  return packets;
}

void Queues::pass_media(int packets, int depth) {
  for (int p = 0; p < packets && frame_.has_media; ++p) {
    if (frame_.fog_light) push(2, light_fog(scene_, frame_, paths.rays[p], paths.items[p], hits[p], depth));
    absorb(scene_, frame_, paths.rays[p], paths.items[p], hits[p]);
  }
}

/// Keeps the paths that do not escape.
[[gnu::noinline]] void Queues::sort_out(int packets) {
  const Rows rows = rows_;
  for (int p = 0; p < packets; ++p) {
    const Ray& ray = paths.rays[p];
    const Path& path = paths.items[p];
    const Mask active = ray.t_max >= 0.0f, escaped = active & escapes(frame_, ray, path, hits[p]),
               kept = active & !escaped;
    if (any(escaped)) rows.add(escaped, path.pixel, escape(frame_, ray, path));
    if (all(kept) && paths.size == p * lane_count) {
      paths.size += lane_count;
    } else if (any(kept)) {
      paths.push(kept, ray, path).append(hits, hits[p]);
    }
  }
}

void Queues::shade(int packets, int depth) {
  sort_out(packets);
  const int kept = paths.drain();
  for (int p = 0; p < kept; ++p) {
    const Path& path = paths.items[p];
    PathVertex(scene_, frame_, paths.rays[p], path, hits[p], depth)
        .shade([&](Mask lanes, const Deposit& deposit)
                   VOXLUME_LAMBDA { rows_.add(lanes, path.pixel, deposit); },
               [&](const Connection& c) VOXLUME_LAMBDA { push(0, c); },
               [&](const Connection& c) VOXLUME_LAMBDA { push(1, c); },
               [&](const PathRay& next) VOXLUME_LAMBDA { push(next); });
  }
}

void Queues::settle(bool coherent) {
  settle(shadows_[0], coherent && frame_.sky.map_chance == 0);
  settle(shadows_[1], false);
  settle(shadows_[2], false);
}

[[gnu::noinline]] void Queues::settle(Queue<Shadow>& queue, bool coherent) {
  const Rows rows = rows_;
  for (int crossings = frame_.shadow_crossings; queue.size > 0; --crossings) {
    ray_count += queue.size;
    const int packets = queue.drain();
    (crossings > 0 ? trace<Query::closest> : trace<Query::any>)(scene_, queue.rays, hits, packets, coherent);
    for (int p = 0; p < packets; ++p) {
      const Ray& ray = queue.rays[p];
      const Shadow& shadow = queue.items[p];
      const Mask blocked = hits[p].source != layout::hit_nothing;
      rows.add((ray.t_max >= 0.0f) & !blocked, shadow.pixel,
               {light_at(scene_, frame_, ray, shadow, ray.t_max), 0.0f});
      if (crossings == 0 || !any(blocked)) continue;
      const Connection beyond = cross_surface(scene_, frame_, ray, shadow, hits[p]);
      queue.push(beyond.ray.t_max >= 0.0f, beyond.ray, beyond.shadow);
    }
  }
}

}  // namespace voxlume::VOXLUME_TARGET
