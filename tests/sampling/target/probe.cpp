#include "sampling/probe.hpp"

#include "kernel/bsdf/bsdf.hpp"
#include "kernel/light/lamps.hpp"
#include "kernel/light/sky.hpp"
#include "kernel/medium/media.hpp"
#include "kernel/medium/subsurface.hpp"
#include "kernel/medium/volume.hpp"
#include "kernel/surface/orientation.hpp"

namespace voxlume::VOXLUME_TARGET {
namespace {

using testing::Setup;
using testing::Subject;

/// An `Item` in each lane.
struct Items {
  Vec3 direction, weight = splat(0.0f);
  Float pdf = 0.0f, distance = 0.0f;
  Int index = 0;
};

Items evaluated(const Vec3& direction, const Vec3& value, Float pdf) {
  return {direction, select(pdf > 0.0f, value / pdf, value), pdf};
}

Items chosen(const Choice& choice) {
  return {splat(0.0f), splat(0.0f), choice.chance, choice.rest, choice.index};
}

Items lit(const LightSample& sample) {
  return {sample.direction, sample.weight, sample.pdf, sample.distance};
}

Items scatter(Subject subject, const Setup& setup, Int material, const Vec3& in) {
  SurfacePoint point = plain_point(splat(0.0f), {0.0f, 0.0f, 1.0f}, material);
  point.bits = setup.behind ? point_behind : 0;
  Surface surface;
  read_surface(surface, setup.scene, point, gather(setup.scene.materials, material, &layout::Material::base));
  Bsdf bsdf(surface);
  if (surface.layered) {
    const Float eta = boundary_at(setup.scene, point, surface, {{0, 0, 0, 0}}).eta(0.0f);
    bsdf.layer(*setup.scene.albedo,
               {splat(setup.wo), reflecting_normal(splat(setup.coat_normal), splat(setup.wo), point.normal),
                eta, mirror_alpha, setup.least_chance});
  }
  if (subject == Subject::eval_bsdf) {
    const auto [value, pdf] = bsdf.eval(in);
    return evaluated(in, value, pdf);
  }
  const BsdfSample sample = bsdf.sample({in.x, in.y}, in.z);
  return {sample.wi, sample.weight, sample.pdf, 0.0f, select(sample.dives, Int(1), Int(0))};
}

Items answer(Subject subject, const Setup& setup, Int material, const Items& in) {
  const layout::Scene& scene = setup.scene;
  const layout::Sky& sky = setup.frame.sky;
  const Vec2 u{in.direction.x, in.direction.y};
  const Int low = floor_to_int(in.direction.z * 0x1p16f);
  const RandomPair pair{floor_to_int(u.x * 0x1p24f) << 8 | (low & 255),
                        floor_to_int(u.y * 0x1p24f) << 8 | low >> 8};
  const Receiver receiver{splat(setup.position), splat(setup.normal),
                          select(length_squared(splat(setup.normal)) > 0.0f, 0.0f, 1.0f)};
  switch (subject) {
    case Subject::sample_bsdf:
    case Subject::eval_bsdf: return scatter(subject, setup, material, in.direction);
    case Subject::sample_phase:
    case Subject::eval_phase: {
      const Phase phase = phase_in(scene, setup.frame.fog, material);
      const Vec3 wi = subject == Subject::sample_phase ? phase.sample(u) : in.direction;
      return {wi, phase.albedo, phase.pdf(wi)};
    }
    case Subject::sample_dive: {
      const Dive dive =
          sample_dive(splat(scene.materials[setup.first_material].lobes.subsurface_distance), u);
      return {sample_ascent(-splat(setup.wo), in.direction.z), dive.weight, 0.0f, dive.depth};
    }
    case Subject::sample_flight: {
      const Passage passage(scene, setup.frame.fog, material, {receiver.position, splat(setup.wo), far_away});
      return {splat(setup.wo), passage.transmittance(1.0f), 0.0f, passage.sample_distance(u.x)};
    }
    case Subject::sample_wavelength:
      return {splat(0.0f), Wavelength(u.x).weight, 0.0f, Wavelength(u.x).shift};
    case Subject::sample_map: {
      const auto [direction, value] = sample_map(sky.map, u);
      return evaluated(direction, value.radiance, value.pdf);
    }
    case Subject::eval_map: {
      const auto [radiance, pdf] = map_at(sky.map, in.direction);
      return evaluated(in.direction, radiance, pdf);
    }
    case Subject::sample_sky: return lit(sample_sky(sky, pair));
    case Subject::eval_sky: return evaluated(in.direction, sky_radiance(sky, in.direction, in.pdf), in.pdf);
    case Subject::choose_by_alias:
      return chosen(choose_by_alias(scene.lamps.slots, scene.lamps.count, pair.x));
    case Subject::choose_by_tree: return chosen(choose_by_tree(scene.lamps.nodes, receiver, pair.x));
    case Subject::eval_node: {
      const Int row = in.index * (sizeof(layout::LampNode) / 16);
      Float cones[4];
      gather_rows(reinterpret_cast<const float*>(scene.lamps.nodes->cones), row, cones);
      const auto worth = [&](int i) {
        return receiver.importance(LampGroup({scene.lamps.nodes->groups + i, row}, bits_of(cones[i])));
      };
      return {splat(0.0f), {worth(0), worth(1), worth(2)}, worth(3)};
    }
    case Subject::sample_lamps: return lit(sample_lamps(scene, receiver, pair));
  }
  return in;
}

}  // namespace

void probe(Subject subject, const Setup& setup, testing::Item* items, int count) {
  constexpr int words = sizeof(testing::Item) / sizeof(std::int32_t);
  for (int first = 0; first < count; first += lane_count) {
    auto* const rows = reinterpret_cast<std::int32_t*>(items + first);
    Items packet;
    auto* const columns = reinterpret_cast<Int*>(&packet);
    Int material = setup.first_material;
    for (int i = 0; i < lane_count; ++i) {
      if (setup.material_count > 1) lane(material, i) += (first + i) % setup.material_count;
      VOXLUME_UNROLL
      for (int word = 0; word < words; ++word) lane(columns[word], i) = rows[i * words + word];
    }
    packet = answer(subject, setup, material, packet);
    for (int i = 0; i < lane_count; ++i) {
      VOXLUME_UNROLL
      for (int word = 0; word < words; ++word) rows[i * words + word] = lane(columns[word], i);
    }
  }
}

}  // namespace voxlume::VOXLUME_TARGET
