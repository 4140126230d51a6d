/// Burley's profile (Christensen and Burley 2015), by two rays. A path dives straight down as far as the
/// radius that it has drawn, and comes back at 45 degrees. On a thick, flat solid it comes out at that
/// radius; on any closed one it comes out somewhere, so no light is lost; and a thin part lets it through.
#pragma once

#include "kernel/sampler.hpp"

namespace voxlume::VOXLUME_TARGET {

struct Dive {
  Float depth;
  Vec3 weight;  ///< Each channel's density over the mean of the three.
};

/// The radius has the density (e^(-r/d) + e^(-r/3d)) / 4d, for the `distance` d of a random channel.
VOXLUME_KERNEL Dive sample_dive(Vec3 distance, Vec2 u) {
  const Vec3 d = max(distance, splat(max(max_component(distance) * 1e-3f, 1e-20f)));
  const Float channel = floor(u.x * 3.0f),
              chosen = select(channel == 0.0f, d.x, select(channel == 1.0f, d.y, d.z));
  const Float radius = -log(1.0f - u.y) * chosen * select(u.x * 3.0f - channel < 0.25f, 1.0f, 3.0f);
  const Vec3 density = each_channel(d, [&](Float scale) VOXLUME_LAMBDA {
    const Float slow = exp(radius / (-3.0f * scale));
    return slow * (1.0f + slow * slow) * (chosen / scale);
  });
  return {max(radius, 0.0f), density / mean(density)};
}

VOXLUME_KERNEL Vec3 sample_ascent(Vec3 down, Float u) {
  const SineCosine azimuth = sincos_turns(u);
  return Basis(-down).to_world(Vec3{azimuth.cosine, azimuth.sine, 1.0f} * 0.70710678f);
}

}  // namespace voxlume::VOXLUME_TARGET
