#pragma once

#include "kernel/restir/reuse.hpp"

namespace voxlume::VOXLUME_TARGET {

/// ReSTIR GI, for the light that Lambertian lobes get from matte surfaces. All else keeps its own sample.
class IndirectReuse : public Reuse {
 public:
  template <class Queues>
  VOXLUME_KERNEL void begin(Pixel pixel, Int index, Queues& queues) const {
    const Input sample(pictures().fresh, pixel);
    const Receiver receiver{Input(pictures().position, pixel).vec3(), Input(pictures().normal, pixel).vec3(),
                            0.0f};
    const Mask wanted = inside(pixel) & (sample[9] >= 0.0f);
    const Reservoir fresh{{sample.vec3(0), source_flat, sample.vec3(6), 0.0f, sample.vec3(3), 0.0f},
                          max(sample[9], 0.0f),
                          select(wanted, 1.0f, 0.0f),
                          receiver};
    resample(
        pixel, index, fresh, true, {0, 0, 0, 0},
        [&](Vec3 /*direction*/) VOXLUME_LAMBDA { return receiver.position; }, queues);
  }

  VOXLUME_KERNEL void finish(Pixel pixel, Int index) const {
    const auto [reservoir, arrival, weight] = settle(pixel, index);
    const Vec3 light = weight * (max(dot(arrival.direction, reservoir.receiver.normal), 0.0f) * inv_pi);
    const Output diffuse(pictures().diffuse, pixel);
    diffuse.set(0, diffuse.vec3() + within(light, 2 * frame.indirect_limit));
  }
};

}  // namespace voxlume::VOXLUME_TARGET
