/// Sampling the triangles, voxel faces, spheres and points that emit.
#pragma once

#include "kernel/light/choice.hpp"
#include "kernel/light/light.hpp"
#include "kernel/surface/surface.hpp"
#include "kernel/trace/primitives.hpp"
#include "kernel/warp.hpp"
#include "layout/face_lamp.hpp"

namespace voxlume::VOXLUME_TARGET {

/// The density per unit area that multiple importance sampling takes a lamp to be sampled with. Any function
/// is unbiased if light samples and paths use the same, and this one needs no list to find a lamp that a ray
/// hit. It is exact for even lamps chosen by power. The tree is taken to favour near ones by their distance.
VOXLUME_KERNEL Float nominal_density(const layout::Lamps& lamps, const Emission& emission, Float distance) {
  const Float by_power = luminance(emission.radiance) * lamps.density;
  if (!lamps.by_tree) return select(emission.densest > 0.0f, by_power, 0.0f);
  return min(by_power * max(square(lamps.reach / distance), 1.0f), emission.densest);
}

/// Per unit solid angle, for a flat lamp sampled with `density` per unit area.
VOXLUME_KERNEL Float flat_lamp_pdf(Float density, Float distance, Float cosine) {
  return density * square(distance) / max(abs(cosine), 1e-12f);
}

/// The cone in which a point sees a sphere; all directions from inside it.
struct SphereCone {
  Float versine, area;

  VOXLUME_KERNEL SphereCone(Vec3 to_center, Float radius) : area((4 * pi) * square(radius)) {
    const Float sine_squared = square(radius) / length_squared(to_center);
    versine = select(sine_squared < 1.0f, sine_squared / (1.0f + safe_sqrt(1.0f - sine_squared)), 2.0f);
  }
  [[nodiscard]] VOXLUME_KERNEL Float pdf(Float density) const { return density * area * cone_pdf(versine); }
};

/// The nominal pdf with which `sample_lamps`, this far `behind` the ray's origin, finds the point that it
/// hit.
VOXLUME_KERNEL Float lamp_pdf(const layout::Scene& scene, const Ray& ray, const Hit& hit, Float behind,
                              const SurfacePoint& point, const Emission& emission) {
  const Float distance = behind + hit.t;
  Float pdf = flat_lamp_pdf(nominal_density(scene.lamps, emission, distance), distance,
                            dot(point.normal, ray.direction));
  if (const Mask round = (hit.source >= 0) & has_any(hit.primitive, layout::hit_sphere_flag); any(round)) {
    using S = layout::Sphere;
    const auto sphere = gather(scene.spheres, select(round, hit.primitive ^ layout::hit_sphere_flag, 0));
    const Affine to_world =
        gather(scene.instances, select(round, hit.source, 0))[&layout::Instance::to_world];
    const Vec3 toward = to_world.point(sphere[&S::center]) - ray.at(-behind);
    const Float radius = sphere[&S::radius] * length(to_world.x);
    pdf = select(round,
                 SphereCone(toward, radius).pdf(nominal_density(scene.lamps, emission, length(toward))), pdf);
    // From outside, samples land on the near side alone.
    pdf = select(round & has_any(point.bits, point_behind) & (length(toward) > radius), 0.0f, pdf);
  }
  return select(has_any(point.bits, point_in_lamps), pdf, 0.0f);
}

struct ChosenLamp {
  Record<layout::Lamp> lamp;
  Float chance, rest;  ///< See `Choice`.

  [[nodiscard]] VOXLUME_KERNEL Int kind() const {
    return lamp[&layout::Lamp::bits] & ((1 << layout::lamp_material_shift) - 1);
  }
  [[nodiscard]] VOXLUME_KERNEL Int material() const {
    return lamp[&layout::Lamp::bits] >> layout::lamp_material_shift;
  }
  /// Of its two edges, for an even sample of a flat lamp.
  [[nodiscard]] VOXLUME_KERNEL Vec2 weights(Vec2 u) const {
    const Mask triangular = kind() == layout::lamp_triangle;
    return {select(triangular, sample_triangle(u).x, u.x), select(triangular, sample_triangle(u).y, u.y)};
  }
};

template <class Place>
VOXLUME_KERNEL ChosenLamp choose_lamp(const layout::Lamps& lamps, const Place& place, Int random) {
  const Choice choice = lamps.by_tree ? choose_by_tree(lamps.nodes, Place(place), random)
                                      : choose_by_alias(lamps.slots, lamps.count, random);
  const auto lamp = gather(lamps.lamps, choice.index);
  return {lamp, lamps.by_tree ? choice.chance : lamp[&layout::Lamp::chance], choice.rest};
}

struct LampSurface {
  Emission emission;
  Float coverage;
};

VOXLUME_KERNEL LampSurface lamp_surface(const layout::Scene& scene, const ChosenLamp& chosen, Vec2 weights,
                                        Mask behind, Int random) {
  Int material = chosen.material();
  Paint paint = no_paint();
  Float coverage = 1.0f;
  if (scene.lamps.painted) {
    const Mask triangular = chosen.kind() == layout::lamp_triangle;
    const auto triangle =
        gather(scene.triangles, select(triangular, chosen.lamp[&layout::Lamp::triangle], 0));
    paint = paint_at(scene, triangle, weights);
    if (const Mask cut = triangular & has_any(triangle[&layout::Triangle::bits], layout::triangle_cutout);
        any(cut))
      coverage = select(cut, coverage_at(scene, material, paint), 1.0f);
  }
  if (const Mask face = chosen.kind() == layout::lamp_face; scene.voxels.textured && any(face)) {
    const Int code = chosen.lamp[&layout::Lamp::triangle];
    const Mask mirrored = has_any(code, layout::face_lamp_mirrored);
    paint.place =
        select(face,
               face_place(to_float(code & layout::face_lamp_side), select(mirrored, weights.x, weights.y),
                          select(mirrored, weights.y, weights.x), 0.0f),
               paint.place);
  }
  const Int bits = material_base(scene, material, paint, [&]() VOXLUME_LAMBDA {
    return to_unit(hash(random));
  })[&layout::Material::Base::bits];
  return {emission_of(scene, material, bits, paint, behind), coverage};
}

/// The sample's weight is exact, and its pdf nominal.
VOXLUME_KERNEL LightSample sample_lamp(const layout::Scene& scene, const ChosenLamp& chosen, Vec3 from,
                                       Int random) {
  using L = layout::Lamp;
  const layout::Lamps& lamps = scene.lamps;
  const auto& [lamp, chance, rest] = chosen;
  const Vec2 u{rest, to_unit(random)}, weights = chosen.weights(u);
  const Int kind = chosen.kind();
  const Mask triangular = kind == layout::lamp_triangle, round = kind == layout::lamp_sphere;

  const Vec3 corner = lamp[&L::corner], a = lamp[&L::edge_a], b = lamp[&L::edge_b];

  const Mask flat = triangular | (kind == layout::lamp_face);
  const Vec3 toward = corner - from + select(flat, a * weights.x + b * weights.y, splat(0.0f));
  const Float distance = length(toward);
  const Vec3 direction = toward / distance, normal = normalize_any(cross(a, b));
  const Float cosine = -dot(normal, direction),
              area = dot(cross(a, b), normal) * select(triangular, 0.5f, 1.0f);

  const Mask behind = (flat & (cosine < 0.0f)) | (round & (distance < a.x));
  const auto [emission, coverage] = lamp_surface(scene, chosen, weights, behind, random);
  const Float nominal = nominal_density(lamps, emission, distance);

  // The shadow ray stops short by more than the rounding of both its ends.
  const Float margin = max_component(abs(corner) + abs(from) + select(flat, abs(a) + abs(b), splat(0.0f))) *
                       (2 * rounding_margin);
  LightSample sample{direction, distance - margin / max(abs(cosine), 1e-3f),
                     emission.radiance * (coverage / flat_lamp_pdf(chance / area, distance, cosine)),
                     flat_lamp_pdf(nominal, distance, cosine)};
  if (any(round)) {
    const SphereCone cone(toward, a.x);
    const Vec3 within = Basis(direction).to_world(sample_cone(u, cone.versine));
    const Float t = intersect_sphere(splat(0.0f), within, toward, a.x);
    const Float steepness = abs(dot(toward - within * t, within)) / a.x;
    sample = select(round,
                    {within, t - (margin + a.x * rounding_margin) / max(steepness, 1e-3f),
                     emission.radiance / (chance * cone_pdf(cone.versine)), cone.pdf(nominal)},
                    sample);
  }
  if (lamps.points_only) sample.weight = splat(0.0f);
  if (const Mask point = kind == layout::lamp_point; any(point)) {
    const Float spot = square(saturate(float_from_bits(lamp[&L::triangle]) - dot(b, direction)));
    sample = select(point, {direction, distance - margin, a * (spot / (square(distance) * chance)), far_away},
                    sample);
  }
  // A blend may have a layer that is unlit, which is left for paths to find.
  sample.weight = select((chance > 0.0f) & (sample.pdf > 0.0f), sample.weight, splat(0.0f));
  return sample;
}

VOXLUME_KERNEL LightSample sample_lamps(const layout::Scene& scene, const Receiver& receiver,
                                        RandomPair pair) {
  return sample_lamp(scene, choose_lamp(scene.lamps, receiver, pair.x), receiver.position, pair.y);
}

/// Multiple importance sampling counts a lamp sample as this many, for the candidates behind it.
VOXLUME_KERNEL float lamp_trust(const layout::Lamps& lamps) {
  return static_cast<float>(1 + lamps.candidate_bits);
}

}  // namespace voxlume::VOXLUME_TARGET
