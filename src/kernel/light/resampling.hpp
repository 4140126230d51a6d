#pragma once

#include "kernel/light/lamps.hpp"

namespace voxlume::VOXLUME_TARGET {

/// One of several candidates, kept in proportion to the light that it would bring if nothing were in the way
/// (Talbot et al. 2005). A candidate costs far less than a shadow ray. `u` makes the choice.
VOXLUME_KERNEL LightSample resample_lamps(const layout::Scene& scene, const Receiver& receiver,
                                          const Sampler& sampler, int dimension, Float u) {
  const int bits = scene.lamps.candidate_bits, count = 1 << bits;
  LightSample kept{receiver.normal, 0.0f, splat(0.0f), 1.0f};
  Lottery lottery{u};
  Float kept_worth = 1.0f;
  for (int i = 0; i < count; ++i) {
    const LightSample candidate = sample_lamps(scene, receiver, sampler.split(bits, i).pair(dimension));
    if (count == 1) return candidate;
    const Float worth = max(
        luminance(candidate.weight) * (dot(candidate.direction, receiver.normal) + receiver.all_round), 0.0f);
    const Mask take = lottery.offer(worth);
    kept = select(take, candidate, kept);
    kept_worth = select(take, worth, kept_worth);
  }
  return {kept.direction, kept.distance,
          kept.weight * (lottery.total / (kept_worth * static_cast<float>(count))),
          kept.pdf * lamp_trust(scene.lamps)};
}

}  // namespace voxlume::VOXLUME_TARGET
