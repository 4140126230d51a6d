#pragma once

#include "kernel/realtime/stage.hpp"

namespace voxlume::VOXLUME_TARGET {

/// The upscaler cannot smooth the edge of a bright lamp while the camera moves, so such pixels take more
/// samples of what emits. Each run adds one, in a frame that allows no bounce.
class LampEdges : public Stage {
 public:
  [[nodiscard]] VOXLUME_KERNEL static int summed_rows() { return 1; }
  static constexpr bool has_paths = true;

  template <class Queues>
  VOXLUME_KERNEL void begin(Pixel pixel, Int index, Queues& queues) const {
    const Output edges(pictures().lamp_edges, pixel);
    if (now.branch == 0) edges.set(3, select(is_edge(pixel), 1.0f, 0.0f));
    if (!any(edges[3] > 0.0f)) return;
    PathRay next = generate(scene, frame, pixel.x(), pixel.y, now.branch, index);
    next.ray.t_max = select(edges[3] > 0.0f, next.ray.t_max, -1.0f);
    queues.push(next);
  }

  VOXLUME_KERNEL void finish(Pixel pixel, Int index) const {
    const Output edges(pictures().lamp_edges, pixel);
    if (!any(edges[3] > 0.0f)) return;
    edges.set(0, (now.branch == 0 ? splat(0.0f) : edges.vec3()) +
                     rows.get(index, 0).color * (1.0f / layout::lamp_edge_samples));
  }

 private:
  /// In multiples of white.
  static constexpr float least_contrast = 6;

  /// By two neighbours, and not by its own sample: a lamp that few frames find must count in full when one
  /// does.
  [[nodiscard]] VOXLUME_KERNEL Mask is_edge(Pixel pixel) const {
    const Input emitted(pictures().emitted, pixel);
    Float least = far_away, most = 0.0f, second = 0.0f;
    VOXLUME_UNROLL
    for (int i = 0; i < 9; ++i) {
      if (i == 4) continue;
      const Float level = max_component(emitted.beside(i % 3 - 1, i / 3 - 1).vec3());
      least = min(least, level);
      second = max(second, min(most, level));
      most = max(most, level);
    }
    return (second > 2.0f * least + least_contrast * now.white) & (route_at(pixel) == 0);
  }
};

}  // namespace voxlume::VOXLUME_TARGET
