#pragma once

#include "kernel/cache/cache.hpp"
#include "kernel/realtime/stage.hpp"

namespace voxlume::VOXLUME_TARGET {

/// What lies in front of the stored surface: the branches that visibility passed by, and glass that is rough
/// or disperses. Each run adds one branch or sample. Their paths end in the cache at the first matte surface,
/// however sharp they are.
class Glass : public Stage {
 public:
  [[nodiscard]] VOXLUME_KERNEL static int summed_rows() { return 1; }
  static constexpr bool has_paths = true;

  template <class Queues>
  VOXLUME_KERNEL void begin(Pixel pixel, Int index, Queues& queues) const {
    const Mask wanted = wanted_at(pixel);
    if (!any(wanted)) return;
    const int sample = now.branch - layout::side_branches;
    Path path = path_from(pixel.x(), pixel.y, index);
    path.sampler.key = path.sampler.key + (sample < 0 ? now.branch + 1 : 0);
    if (sample >= 0) path.sampler = path.sampler.split(layout::frosted_sample_bits, sample);
    // Where a leg is not wanted, it may hold anything.
    PathRay leg = select(wanted, leg_at(pixel, sample < 0 ? now.branch + 1 : 0).resume(path),
                         PathRay{ray_through(pixel.x(), pixel.y), path});
    leg.ray.t_max = select(wanted, far_away, -1.0f);
    queues.push(with_flight(scene, frame, leg.ray, leg.path));
  }

  VOXLUME_KERNEL void meet(Ray& ray, Path& path, const Hit& hit, Mask active, int depth) const {
    if (depth == 1) rows.add(active, path.pixel, {splat(0.0f), min(hit.t, sky_distance)});
    const Mask collides = (hit.source == layout::hit_nothing) & (ray.t_max < far_away);
    Mask ends = depth == 1 ? has_any(path.state, path_veiled) & !collides : no_lanes();
    active = active & !ends & (hit.source != layout::hit_nothing);
    if (now.cache.on && any(active)) {
      const Cache cache(now, frame.camera);
      const Landing landing = land(scene, ray, path, hit, active);
      const Float size = cache.cell_size(landing.position);
      // Any place within a cell's width, so that on average cells blend.
      const Vec2 u = path.draw(depth, draw_direction).unit();
      const Vec3 place =
          landing.position + Basis(landing.normal).to_world({u.x - 0.5f, u.y - 0.5f, 0.0f}) * size;
      const Mask wanted =
          landing.matte & (has_none(path.state, path_diffused) | Cache::blurs(path, hit, size));
      ends = ends | cache.end_paths(wanted, cache.key(place, landing.normal, size, path.bounces()), frame,
                                    landing, path, rows);
    }
    ray.t_max = select(ends, -1.0f, ray.t_max);
  }

  VOXLUME_KERNEL void finish(Pixel pixel, Int index) const {
    const Output glass(pictures().glass, pixel);
    for (int c = 0; c < 4 && now.branch == 0; ++c) glass.set(c, Float(0.0f));
    if (!any(wanted_at(pixel))) return;
    const float share = now.branch < layout::side_branches ? 1 : 1.0f / (1 << layout::frosted_sample_bits);
    const auto [light, distance] = rows.get(index, 0);
    glass.set(0, glass.vec3() + light * share);
    const Float mirror = Input(pictures().front_position, pixel)[3];
    if (now.branch == 0)
      glass.set(3, select(wanted_at(pixel) & (mirror > 0.0f), image_share(mirror, distance), 0.0f));
  }

 private:
  [[nodiscard]] VOXLUME_KERNEL Mask wanted_at(Pixel pixel) const {
    return inside(pixel) &
           has_any(route_at(pixel),
                   now.branch < layout::side_branches ? route_branch << now.branch : route_frosted);
  }
};

}  // namespace voxlume::VOXLUME_TARGET
