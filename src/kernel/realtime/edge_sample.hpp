#pragma once

#include "kernel/sampler.hpp"
#include "kernel/trace/ray.hpp"
#include "layout/denoise.hpp"

namespace voxlume::VOXLUME_TARGET {

/// In pixels of the film. The grid is rotated, and the same in every frame, so that edges do not flicker.
VOXLUME_KERNEL Vec2 edge_sample(Int x, int y, Int sample) {
  static_assert(layout::edge_samples == 4);
  const Int row = ((sample & 1) << 1) + 1 - (sample >> 1);
  return {to_float(x) + (to_float(sample) + 0.5f) * 0.25f,
          static_cast<float>(y) + (to_float(row) + 0.5f) * 0.25f};
}

/// A distance, whose lowest bits give way to a tag of the primitive that is there.
struct EdgeHit {
  Float word;

  [[nodiscard]] VOXLUME_KERNEL static Int tag_of(Int source, Int primitive) {
    return unsigned_shift(primitive * 0x9e3779b1u + source * 0x85ebca77u, 24);
  }
  [[nodiscard]] VOXLUME_KERNEL static EdgeHit of(const Hit& hit) {
    return {select(hit.source == layout::hit_nothing, far_away,
                   float_from_bits((bits_of(hit.t) & ~0xff) | tag_of(hit.source, hit.primitive)))};
  }

  [[nodiscard]] VOXLUME_KERNEL Float distance() const { return word; }
  [[nodiscard]] VOXLUME_KERNEL Int tag() const { return bits_of(word) & 0xff; }
};

}  // namespace voxlume::VOXLUME_TARGET
