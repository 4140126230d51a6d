#pragma once

#include "kernel/cache/cache.hpp"
#include "kernel/realtime/stage.hpp"

namespace voxlume::VOXLUME_TARGET {

/// A few paths from the camera feed the cache. A path starts afresh at each of its first matte vertices, with
/// a row of its own, so that each gets all the light from there on. After those it may end in the cache.
class CacheUpdate : public Stage {
  static constexpr int vertices = 4;

 public:
  /// The light from the camera's part of the path and from each vertex, then each one's throughput and name,
  /// and its albedo and bucket.
  [[nodiscard]] VOXLUME_KERNEL static int summed_rows() { return 1 + 3 * vertices; }
  static constexpr bool has_paths = true;

  template <class Queues>
  VOXLUME_KERNEL void begin(Pixel square, Int index, Queues& queues) const {
    const Sampler random = make_sampler(~frame.seed, square.x(), square.y, now.frame);
    const Vec2 u = random.pair(draw_film).unit();
    const float x_step = static_cast<float>(pictures().depth.width) / static_cast<float>(now.columns),
                y_step = static_cast<float>(pictures().depth.height) / static_cast<float>(now.rows);
    Ray ray = camera_ray(
        frame.camera, {(to_float(square.x()) + u.x) * x_step, (static_cast<float>(square.y) + u.y) * y_step},
        {0.5f, 0.5f});
    ray.t_max = select(inside(square), ray.t_max, -1.0f);
    queues.push(with_flight(scene, frame, ray, camera_path(frame, random, 1.0f, index)));
  }

  VOXLUME_KERNEL void meet(Ray& ray, Path& path, const Hit& hit, Mask active, int /*depth*/) const {
    // What the camera sees is better lit than what bounces find, and would make cells too bright.
    active = active & (hit.source != layout::hit_nothing) & (path.bounces() > 0);
    if (!any(active)) return;
    const Cache cache(now, frame.camera);
    const Landing landing = land(scene, ray, path, hit, active);
    const Float size = cache.cell_size(landing.position);
    const CellKey key = cache.key(landing.position, landing.normal, size, path.bounces());
    const Mask records = landing.matte & (path.pixel < vertices * rows.pixels);
    const Mask ends =
        cache.end_paths(now.cache.on ? landing.matte & !records & Cache::blurs(path, hit, size) : no_lanes(),
                        key, frame, landing, path, rows);
    ray.t_max = select(ends, -1.0f, ray.t_max);
    if (!any(records)) return;
    rows.set(records, path.pixel, 1 + vertices, Deposit{path.throughput, float_from_bits(key.name)});
    rows.set(records, path.pixel, 1 + 2 * vertices, Deposit{landing.albedo, float_from_bits(key.bucket)});
    path.throughput = select(records, splat(1.0f), path.throughput);
    path.pixel = add_where(records, path.pixel, rows.pixels);
  }

  VOXLUME_KERNEL void finish(Pixel /*square*/, Int index) const {
    const Cache cache(now, frame.camera);
    Vec3 beyond = splat(0.0f);
    for (int i = vertices - 1; i >= 0; --i) {
      const auto [throughput, name] = rows.get(index, 1 + vertices + i);
      if (!any(bits_of(name) != 0)) continue;
      const auto [albedo, bucket] = rows.get(index, 1 + 2 * vertices + i);
      const Vec3 light = rows.get(index, 1 + i).color + beyond;
      cache.add(bits_of(name) != 0, {bits_of(name), bits_of(bucket)}, light / albedo);
      beyond = light * throughput;
    }
  }
};

}  // namespace voxlume::VOXLUME_TARGET
