#pragma once

#include "kernel/light/lamps.hpp"
#include "kernel/light/sky.hpp"

namespace voxlume::VOXLUME_TARGET {

enum SourceKind : std::int32_t { source_flat, source_sphere, source_point, source_far };

/// One sample of light that any pixel can use: a point of a lamp, a direction of the sky, or a point where a
/// bounce has landed. Surfaces are measured by area, so moving a sample between pixels needs no Jacobian.
struct Source {
  Vec3 place;  ///< Or direction.
  Int kind;
  Vec3 radiance;
  Float densest;  ///< See `layout::Material::Emission`; or the sky's pdf.
  Vec3 axis;      ///< A surface's normal, on the side that shines; a spot's as in `layout::Lamp`.
  Float extra;    ///< A spot's offset; a sphere's radius, negative inside.

  struct Arrival {
    Vec3 direction;
    Float distance, cosine;
    Float strength;  ///< Times its radiance, the light per unit of its measure.
  };

  [[nodiscard]] VOXLUME_KERNEL Arrival seen_from(Vec3 from) const {
    const Mask far = kind == source_far;
    const Vec3 toward = select(far, place, place - from);
    const Float distance = max(length(toward), 1e-18f), inverse = 1.0f / distance,
                cosine = -dot(axis, toward) * inverse;
    const Float falloff = select(kind == source_point, square(saturate(extra + cosine)), max(cosine, 0.0f));
    return {toward * inverse, select(far, far_away, distance), cosine,
            select(far, 1.0f, falloff * square(inverse))};
  }

  /// What resampling aims for: about what it gives a receiver, if nothing is in the way.
  [[nodiscard]] VOXLUME_KERNEL Float worth(const Receiver& receiver) const {
    const Arrival arrival = seen_from(receiver.position);
    const Float cosine = dot(arrival.direction, receiver.normal);
    // A shading normal may face what the surface itself barely does.
    return luminance(radiance) * arrival.strength *
           (select(cosine > 0.0f, cosine + 0.05f, 0.0f) + receiver.all_round);
  }

  /// How far a shadow ray may go.
  [[nodiscard]] VOXLUME_KERNEL Float clear_distance(Vec3 from, const Arrival& arrival) const {
    const Float margin = max_component(abs(place) + abs(from)) * (8 * rounding_margin);
    return max(
        arrival.distance * 0.9999f - margin / select(kind < source_point, max(arrival.cosine, 1e-3f), 1.0f),
        0.0f);
  }

  /// The nominal pdf that a path gives the same light, so that the two share it.
  [[nodiscard]] VOXLUME_KERNEL Float nominal_pdf(const layout::Lamps& lamps, Vec3 from,
                                                 const Arrival& arrival) const {
    const Emission emission{radiance, densest};
    Float pdf =
        flat_lamp_pdf(nominal_density(lamps, emission, arrival.distance), arrival.distance, arrival.cosine);
    if (const Mask round = kind == source_sphere; any(round)) {
      const Vec3 toward = place - axis * extra - from;
      pdf =
          select(round, SphereCone(toward, extra).pdf(nominal_density(lamps, emission, length(toward))), pdf);
    }
    return select(kind == source_far, densest,
                  select(kind == source_point, far_away, pdf * lamp_trust(lamps)));
  }
};

struct Candidate {
  Source source;
  Float weight;  ///< 1 over its density.
};

/// The surroundings of a point, which any lamp may light.
struct Vicinity {
  Vec3 position;

  [[nodiscard]] VOXLUME_KERNEL Float importance(const LampGroup& group) const {
    return Receiver{position, splat(0.0f), 1.0f}.importance(group) +
           0.1f * group.power * square(group.nearness(group.center - position));
  }
};

VOXLUME_KERNEL Candidate sample_lamp_source(const layout::Scene& scene, Vec3 near, RandomPair pair) {
  using L = layout::Lamp;
  const ChosenLamp chosen = choose_lamp(scene.lamps, Vicinity{near}, pair.x);
  const Vec2 u{chosen.rest, to_unit(pair.y)}, weights = chosen.weights(u);
  const Vec3 corner = chosen.lamp[&L::corner], a = chosen.lamp[&L::edge_a], b = chosen.lamp[&L::edge_b];
  const Mask round = chosen.kind() == layout::lamp_sphere, point = chosen.kind() == layout::lamp_point;
  const Vec3 normal = select(round, sample_cone(u, 2.0f), normalize_any(cross(a, b)));
  const Vec3 place = corner + select(round, normal * a.x, a * weights.x + b * weights.y);
  const Float area =
      select(round, (4 * pi) * square(a.x),
             dot(cross(a, b), normal) * select(chosen.kind() == layout::lamp_triangle, 0.5f, 1.0f));

  // Of a lamp with two sides, mostly the near one.
  const Mask two_sided = has_any(
      gather(scene.materials, chosen.material(), &layout::Material::base)[&layout::Material::Base::bits],
      layout::material_emits_behind);
  const Mask near_behind = select(round, length(near - corner) - a.x, dot(near - corner, normal)) < 0.0f;
  const Float behind_chance = select(two_sided, select(near_behind, 0.9f, 0.1f), 0.0f);
  const Mask behind = to_unit(hash(pair.x ^ pair.y)) < behind_chance;
  const auto [emission, coverage] = lamp_surface(scene, chosen, weights, behind, pair.y);
  const Float side = select(behind, -1.0f, 1.0f);

  const Candidate surface{
      {place, select(round, source_sphere, source_flat), emission.radiance, emission.densest, normal * side,
       a.x * side},
      select(emission.densest > 0.0f, coverage * area / select(behind, behind_chance, 1.0f - behind_chance),
             0.0f)};
  Candidate candidate = select(
      point, Candidate{{corner, source_point, a, 0.0f, b, float_from_bits(chosen.lamp[&L::triangle])}, 1.0f},
      surface);
  candidate.weight = select(chosen.chance > 0.0f, candidate.weight / chosen.chance, 0.0f);
  return candidate;
}

/// Its measure is the density that it is drawn with.
VOXLUME_KERNEL Candidate sample_sky_source(const layout::Sky& sky, RandomPair pair) {
  const LightSample sample = sample_sky(sky, pair);
  return {{sample.direction, source_far, sample.weight, sample.pdf, splat(0.0f), 0.0f}, 1.0f};
}

}  // namespace voxlume::VOXLUME_TARGET
