/// Light from beyond the scene. The sun, beams and the bright parts of a map are sampled; what is smooth is
/// left to the BSDF's own samples, which suit it.
#pragma once

#include "kernel/light/choice.hpp"
#include "kernel/light/light.hpp"
#include "kernel/light/map.hpp"
#include "kernel/trace/ray.hpp"
#include "kernel/warp.hpp"

namespace voxlume::VOXLUME_TARGET {

VOXLUME_KERNEL bool is_sampled(const layout::Sky& sky) {
  return sky.sun_chance + sky.map_chance + sky.beam_chance > 0;
}

/// What a ray finds that was drawn with `pdf`, less the share that `sample_sky` takes.
VOXLUME_KERNEL Vec3 sky_radiance(const layout::Sky& sky, Vec3 direction, Float pdf) {
  Vec3 radiance = splat(sky.tint);
  if (sky.map.width > 0) {
    const MapValue value = map_at(sky.map, direction);
    radiance = radiance * value.radiance * mis_weight(pdf, value.pdf * sky.map_chance);
  }
  // Judged by the chord, which keeps its digits for a small sun.
  const Mask sun = length_squared(direction - splat(sky.sun_direction)) < 2 * sky.sun_versine;
  if (sky.sun_chance == 0 || !any(sun)) return radiance;
  return radiance + splat(sky.sun_radiance) *
                        select(sun, mis_weight(pdf, cone_pdf(sky.sun_versine) * sky.sun_chance), 0.0f);
}

/// With which an open ground looks like the map behind it.
VOXLUME_RARE Vec3 ground_albedo(const layout::Sky& sky, const Vec3& direction) {
  return min(map_at(sky.map, direction).radiance * splat(sky.map.over_white), splat(1.0f));
}

VOXLUME_KERNEL LightSample sample_sky(const layout::Sky& sky, RandomPair pair) {
  Vec2 u = pair.unit();
  LightSample sample{splat(sky.sun_direction), far_away, splat(0.0f), 1.0f};
  const Mask sun = u.x < sky.sun_chance;
  if (sky.sun_chance < 1) u.x = rescale(u.x, sky.sun_chance, sun);
  if (any(sun)) {
    const Float pdf = cone_pdf(sky.sun_versine) * sky.sun_chance;
    sample = {Basis(splat(sky.sun_direction)).to_world(sample_cone(u, sky.sun_versine)), far_away,
              splat(sky.sun_radiance) / pdf, pdf};
    if (all(sun)) return sample;
  }
  const float map_share = sky.map_chance / (sky.map_chance + sky.beam_chance);
  const Mask map = (!sun) & (u.x < map_share), beam = !(sun | map);
  if (any(map)) {
    const auto [direction, value] = sample_map(sky.map, {rescale(u.x, map_share, all_lanes()), u.y});
    const Float pdf = value.pdf * sky.map_chance;
    sample = select(
        map,
        {direction, far_away, select(pdf > 0.0f, value.radiance * splat(sky.tint) / pdf, splat(0.0f)), pdf},
        sample);
  }
  if (any(beam)) {
    using B = layout::Beam;
    const auto chosen = gather(sky.beams, choose_by_alias(sky.beam_slots, sky.beam_count, pair.y).index);
    sample =
        select(beam, {chosen[&B::toward], far_away, chosen[&B::weight] / sky.beam_chance, far_away}, sample);
  }
  return sample;
}

}  // namespace voxlume::VOXLUME_TARGET
