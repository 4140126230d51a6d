/// Sampling the triangles, voxel faces, spheres and points that emit. A lamp is chosen by its power, so the
/// density per unit area is the same all over a material, and a ray that hits one needs no list to find it.
#pragma once

#include "kernel/light/light.hpp"
#include "kernel/sampler.hpp"
#include "kernel/surface/surface.hpp"
#include "kernel/trace/primitives.hpp"
#include "kernel/warp.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Per unit solid angle, for a flat lamp sampled with `density` per unit area.
VOXLUME_KERNEL Float flat_lamp_pdf(Float density, Float distance, Float cosine) {
  return density * square(distance) / max(abs(cosine), 1e-12f);
}

/// The cone in which a point sees a sphere; all directions from inside it.
struct SphereCone {
  Float versine, pdf;

  VOXLUME_KERNEL SphereCone(Vec3 to_center, Float radius, Float density) {
    const Float sine_squared = square(radius) / length_squared(to_center);
    versine = select(sine_squared < 1.0f, sine_squared / (1.0f + safe_sqrt(1.0f - sine_squared)), 2.0f);
    pdf = density * (4 * pi) * square(radius) * cone_pdf(versine);
  }
};

/// The pdf with which `sample_lamps`, this far `behind` the ray's origin, finds the point that the ray hit.
VOXLUME_KERNEL Float lamp_pdf(const layout::Scene& scene, const Ray& ray, const Hit& hit, Float behind,
                              const SurfacePoint& point, Float density) {
  Float pdf = flat_lamp_pdf(density, behind + hit.t, dot(point.normal, ray.direction));
  if (const Mask round = (hit.source == 0) & has_any(hit.primitive, layout::hit_sphere_flag); any(round)) {
    using S = layout::Sphere;
    const auto sphere = gather(scene.spheres, select(round, hit.primitive ^ layout::hit_sphere_flag, 0));
    pdf =
        select(round, SphereCone(sphere[&S::center] - ray.at(-behind), sphere[&S::radius], density).pdf, pdf);
  }
  return select(has_any(point.bits, point_in_lamps), pdf, 0.0f);
}

struct LampChoice {
  Int lamp;
  Float rest;  ///< What the choice left of its random number, uniform in [0, 1) again.
};

/// One number picks the alias table's slot, tosses its coin and goes on, so all three stay stratified.
VOXLUME_KERNEL LampChoice choose_lamp(const layout::Scene& scene, Int u) {
  // The high word of u * lamp_count.
  const Int low = u & 0xffff, high = unsigned_shift(u, 16);
  const int count_low = scene.lamp_count & 0xffff, count_high = scene.lamp_count >> 16;
  const Int middle = high * count_low + unsigned_shift(low * count_low, 16);
  const Int slot = high * count_high + unsigned_shift(middle, 16) +
                   unsigned_shift((middle & 0xffff) + low * count_high, 16);
  // The low word has gaps as wide as the count, which a hash fills.
  const Float coin =
      to_unit(u * scene.lamp_count + floor_to_int(to_unit(hash(u)) * static_cast<float>(scene.lamp_count)));
  const auto entry = gather(scene.lamp_slots, slot);
  const Float keep = entry[&layout::LampSlot::keep];
  const Mask kept = coin < keep;
  return {select(kept, slot, entry[&layout::LampSlot::alias]), rescale(coin, keep, kept)};
}

VOXLUME_KERNEL LightSample sample_lamps(const layout::Scene& scene, Vec3 from, RandomPair pair) {
  using L = layout::Lamp;
  const LampChoice choice = choose_lamp(scene, pair.x);
  const auto lamp = gather(scene.lamps, choice.lamp);
  const Vec2 u{choice.rest, to_unit(pair.y)}, on_triangle = sample_triangle(u);
  const Int kind = lamp[&L::kind], material = lamp[&L::material];
  const Int bits = material_base(scene, material)[&layout::Material::Base::bits];
  const Mask triangular = kind == layout::lamp_triangle, round = kind == layout::lamp_sphere;
  const Vec2 weights{select(triangular, on_triangle.x, u.x), select(triangular, on_triangle.y, u.y)};
  const Vec3 corner = lamp[&L::corner], a = lamp[&L::edge_a], b = lamp[&L::edge_b];

  const Mask flat = triangular | (kind == layout::lamp_face);
  const Vec3 toward = corner - from + select(flat, a * weights.x + b * weights.y, splat(0.0f));
  const Float distance = length(toward);
  const Vec3 direction = toward / distance;
  const Float cosine = -dot(normalize_any(cross(a, b)), direction);

  Vec2 uv{0.0f, 0.0f};
  Float coverage = 1.0f;
  if (const Mask varies =
          triangular & has_any(bits, layout::material_emission_texture | layout::material_cutout);
      any(varies)) {
    uv = paint_at(scene, gather(scene.triangles, select(triangular, lamp[&L::triangle], 0)), weights).uv;
    coverage = select(varies, coverage_at(scene, material, uv), 1.0f);
  }
  const Mask behind = (flat & (cosine < 0.0f)) | (round & (distance < a.x));
  const Emission emission = emission_of(scene, material, bits, uv, behind);

  // The shadow ray stops short by more than the rounding of both its ends.
  const Float margin = max_component(abs(corner) + abs(from) + select(flat, abs(a) + abs(b), splat(0.0f))) *
                       (2 * rounding_margin);
  LightSample sample{direction, distance - margin / max(abs(cosine), 1e-3f), emission.radiance * coverage,
                     flat_lamp_pdf(emission.density, distance, cosine)};
  if (any(round)) {
    const SphereCone cone(toward, a.x, emission.density);
    const Vec3 within = Basis(direction).to_world(sample_cone(u, cone.versine));
    const Float t = intersect_sphere(splat(0.0f), within, toward, a.x);
    const Float steepness = abs(dot(toward - within * t, within)) / a.x;
    sample.direction = select(round, within, sample.direction);
    sample.distance =
        select(round, t - (margin + a.x * rounding_margin) / max(steepness, 1e-3f), sample.distance);
    sample.pdf = select(round, cone.pdf, sample.pdf);
  }
  sample.weight = sample.weight / sample.pdf;
  if (const Mask point = kind == layout::lamp_point; any(point)) {
    sample.distance = select(point, distance - margin, sample.distance);
    sample.weight = select(point, a / (square(distance) * b.x), sample.weight);
    sample.pdf = select(point, far_away, sample.pdf);
  }
  return sample;
}

}  // namespace voxlume::VOXLUME_TARGET
