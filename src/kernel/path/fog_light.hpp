/// Light shafts. Few rays collide with thin fog, so every ray that the camera sees by gathers the light that
/// fog scatters into it, along its whole length. Its end is a collision's as often as it should be, which
/// accounts for the fog in front; and that collision then samples no light.
#pragma once

#include "kernel/light/lamps.hpp"
#include "kernel/path/shadow.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Whether `light_fog` takes this ray's direct light.
VOXLUME_KERNEL Mask gathers_fog_light(const layout::Frame& frame, const Path& path) {
  return has_none(path.state, path_diffused | path_burrowing) & (path.media.top() == 0) &
         (path.bounces() < frame.bounces);
}

/// A stretch of a ray that wants light from all sides.
struct Segment {
  Vec3 start, direction;
  Float length;

  [[nodiscard]] VOXLUME_KERNEL Float importance(const LampGroup& group) const {
    const Vec3 toward = group.center - start;
    const Float inverse = group.nearness(toward - direction * clamp(dot(toward, direction), 0.0f, length));
    return group.power * inverse * min(length * inverse, 2.0f);
  }

  struct Sample {
    Float distance, weight;  ///< The weight is 1 over the density.
  };

  /// Evenly in the angle at a lamp, which cancels its inverse square (Kulla and Fajardo 2012).
  [[nodiscard]] VOXLUME_KERNEL Sample sample_near(Vec3 center, Float size, Float u) const {
    const Float along = dot(center - start, direction);
    // Far along the line, angles would be too alike for a float.
    const Float aside = max(sqrt(length_squared(center - start - direction * along) + square(size)),
                            0.01f * max(max(-along, along - length), 1e-3f * length));
    const Float first = atan2(-along, aside),
                span = atan2(length * aside, square(aside) - along * (length - along));
    const SineCosine angle = sincos_turns((first + span * u) * (0.5f * inv_pi));
    const Float distance = clamp(along + aside * angle.sine / angle.cosine, 0.0f, length);
    // A short stretch is lit evenly.
    const Mask even = span < 0.05f;
    return {select(even, u * length, distance),
            select(even, length, span * (square(aside) + square(distance - along)) / aside)};
  }
};

/// One sample, of the sky or of a lamp, for a ray that has been traced.
VOXLUME_RARE Connection light_fog(const layout::Scene& scene, const layout::Frame& frame, const Ray& ray,
                                  const Path& path, const Hit& hit, int depth) {
  using L = layout::Lamp;
  const Passage passage(scene, frame.fog, 0, ray);
  const Segment segment{ray.at(passage.begin()), ray.direction, min(hit.t, passage.end()) - passage.begin()};
  const Mask wanted = (ray.t_max >= 0.0f) & (segment.length > 0.0f) & gathers_fog_light(frame, path);
  if (!any(wanted)) return {{ray.origin, ray.direction, -1.0f}, {}};

  const Vec2 u = path.draw(depth, draw_fog_place).unit();
  const RandomPair pair = path.draw(depth, draw_fog_light);
  const float sky_chance = !is_sampled(frame.sky) ? 0 : scene.lamps.count == 0 ? 1 : 0.5f;
  const Mask sky = u.y < sky_chance;
  Segment::Sample place{u.x * segment.length, segment.length / sky_chance};
  LightSample light{ray.direction, 0.0f, splat(0.0f), 1.0f};
  if (any(sky)) light = sample_sky(frame.sky, pair);
  if (scene.lamps.count > 0 && !all(sky)) {
    const ChosenLamp chosen = choose_lamp(scene.lamps, segment, pair.x);
    const Vec3 half = select(chosen.kind() < layout::lamp_sphere,
                             (chosen.lamp[&L::edge_a] + chosen.lamp[&L::edge_b]) * 0.4f, splat(0.0f));
    const Segment::Sample near = segment.sample_near(chosen.lamp[&L::corner] + half, length(half), u.x);
    place = {select(sky, place.distance, near.distance),
             select(sky, place.weight, near.weight / (1 - sky_chance))};
    LightSample lamp = sample_lamp(scene, chosen, segment.start + ray.direction * place.distance, pair.y);
    lamp.pdf = lamp.pdf * lamp_trust(scene.lamps);
    light = select(sky, light, lamp);
  }
  const Float phase =
      Phase{splat(1.0f), frame.fog.anisotropy}.pdf({0.0f, 0.0f, -dot(ray.direction, light.direction)});
  const Vec3 radiance = admit(frame, path, path.bounces() + 1,
                              path.throughput * splat(frame.fog.albedo) * light.weight *
                                  (frame.fog.density * place.weight * phase * mis_weight(light.pdf, phase)));
  return {{segment.start + ray.direction * place.distance, light.direction,
           select(wanted & (max_component(radiance) > 0.0f), max(light.distance, 0.0f), -1.0f)},
          {radiance, path.media, path.pixel}};
}

}  // namespace voxlume::VOXLUME_TARGET
