#pragma once

#include "kernel/realtime/edge_sample.hpp"
#include "kernel/realtime/stage.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Visibility at the film's size, for the pixels that an edge may cross. It has a column for each sample of
/// each pixel, so that the rays of a packet lie close together.
class Edges : public Stage {
 public:
  static constexpr bool has_paths = true, is_coherent = true;

  template <class Queues>
  VOXLUME_KERNEL void begin(Pixel samples, Int index, Queues& queues) const {
    const Mask wanted = wanted_at(samples);
    if (!any(wanted)) return;
    const layout::Picture &traced = pictures().depth, &film = pictures().edge_marks;
    const Vec2 place = edge_sample(samples.x() >> layout::edge_sample_bits, samples.y,
                                   samples.x() & (layout::edge_samples - 1));
    Ray ray = camera_ray(frame.camera,
                         {place.x * (static_cast<float>(traced.width) / static_cast<float>(film.width)),
                          place.y * (static_cast<float>(traced.height) / static_cast<float>(film.height))},
                         {0.5f, 0.5f});
    ray.t_max = select(wanted, far_away, -1.0f);
    queues.push(PathRay{ray, camera_path(frame, {0, 0}, 0.0f, index)});
  }

  VOXLUME_KERNEL void meet(Ray& ray, Path& path, const Hit& hit, Mask active, int /*depth*/) const {
    rows.set(active, path.pixel, 0, {splat(0.0f), EdgeHit::of(hit).word});
    ray.t_max = -1.0f;
  }

  VOXLUME_KERNEL void finish(Pixel samples, Int index) const {
    if (const Mask wanted = wanted_at(samples); any(wanted))
      Output(pictures().edge_hits, samples).set(0, select(wanted, rows.get(index, 0).fourth, 0.0f));
  }

 private:
  [[nodiscard]] VOXLUME_KERNEL Mask wanted_at(Pixel samples) const {
    const Input marks(pictures().edge_marks, {samples.left >> layout::edge_sample_bits, samples.y});
    return permute(marks[0], lane_index() >> layout::edge_sample_bits) == layout::mark_crossed;
  }
};

}  // namespace voxlume::VOXLUME_TARGET
