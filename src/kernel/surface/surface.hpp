/// From a material and a place on it to the one record that the BSDF reads.
#pragma once

#include "kernel/bsdf/surface.hpp"
#include "kernel/sampler.hpp"
#include "kernel/surface/hit_point.hpp"

namespace voxlume::VOXLUME_TARGET {

using MaterialBase = Record<layout::Material::Base>;

/// One layer of each blend, in proportion to how much of it is there.
VOXLUME_RARE void choose_layer(const layout::Scene& scene, Int& material, const Paint& paint, Float u) {
  Lottery lottery{u};
  each_layer(scene, material, paint, [&](const LayerShare& layer) VOXLUME_LAMBDA {
    material = select(lottery.offer(layer.weight * max(layer.coverage, 1e-9f)), layer.material, material);
  });
}

/// Takes `material` from a blend to one of its layers, by the number that `random` then gives.
template <class Random>
VOXLUME_KERNEL MaterialBase material_base(const layout::Scene& scene, Int& material, const Paint& paint,
                                          Random random) {
  const MaterialBase base = gather(scene.materials, material, &layout::Material::base);
  if (!any(has_any(base[&layout::Material::Base::bits], layout::material_blend))) return base;
  Int layer = material;
  choose_layer(scene, layer, Paint(paint), random());
  material = layer;
  return gather(scene.materials, material, &layout::Material::base);
}

VOXLUME_RARE Float triangle_coverage(const layout::Scene& scene, const Hit& hit, Int material,
                                     const Paint& paint, Mask triangular) {
  const Mask cut = triangular & has_any(gather(scene.triangles,
                                               select(triangular, hit.primitive, 0))[&layout::Triangle::bits],
                                        layout::triangle_cutout);
  return any(cut) ? select(cut, coverage_at(scene, material, paint), 1.0f) : 1.0f;
}

/// The share of a surface that is there, where traversal has left that to the caller.
VOXLUME_KERNEL Float veil_at(const layout::Scene& scene, const Hit& hit, const SurfacePoint& point,
                             Mask active) {
  if (!scene.has_veils) return 1.0f;
  return triangle_coverage(scene, Hit(hit), point.material, Paint(point.paint),
                           active & (hit.source >= 0) & has_none(hit.primitive, layout::hit_sphere_flag));
}

struct Emission {
  Vec3 radiance;
  Float densest;  ///< See `layout::Material::Emission`.
};

/// Lamps are read at the finest level, so that light samples and paths agree.
VOXLUME_KERNEL Emission emission_of(const layout::Scene& scene, Int material, Int bits, const Paint& paint,
                                    Mask behind) {
  using M = layout::Material;
  const auto emission = gather(scene.materials, material, &M::emission);
  const Mask unlit = has_any(bits, layout::material_unlit);
  Vec3 radiance = select(behind & !has_any(bits, layout::material_emits_behind), splat(0.0f),
                         emission[&M::Emission::radiance] * select(unlit, paint.tint, splat(1.0f)));
  if (any(has_any(bits, layout::material_textured))) {
    const Int texture = gather(scene.materials, material, &M::maps)[&M::Maps::emission];
    const TexturePlace place{paint.place.uv, paint.place.second_uv,
                             select(unlit, paint.place.footprint, 0.0f)};
    if (any(texture != 0)) radiance = radiance * sample_texture(scene, texture, place).color();
  }
  return {radiance, emission[&M::Emission::densest]};
}

/// Reads the lobes of each lane's material, and multiplies them by its textures.
VOXLUME_RARE void read_lobes(Surface& surface, const layout::Scene& scene, Int material, Int first_texture,
                             Int end_texture, const TexturePlace& place) {
  auto* words = reinterpret_cast<Float*>(&surface.lobes);
  const Int row = material * (sizeof(layout::Material) / 16);
  VOXLUME_UNROLL
  for (std::size_t i = 0; i < sizeof surface.lobes / sizeof(Float); i += 4)
    gather_rows(reinterpret_cast<const float*>(&scene.materials->lobes) + i, row, words + i);

  for (Int index = first_texture; any(index < end_texture); index = index + 1) {
    const TextureSample sample = sample_texture(scene, select(index < end_texture, index, 0), place);
    const Vec3 color = any(sample.is_srgb()) ? sample.color() : splat(0.0f);
    for (int channel = 0; channel < 4; ++channel) {
      const Int target = sample.targets() >> 8 * channel & 255;
      if (!any(target != 0)) continue;
      const Float factor = select(sample.is_srgb(),
                                  channel == 0   ? color.x
                                  : channel == 1 ? color.y
                                                 : color.z,
                                  sample.channel(channel));
      for (Mask left = target != 0; any(left);) {
        const int word = lane(target, first_lane(left));
        words[word - 1] = select(target == word, words[word - 1] * factor, words[word - 1]);
        left = left & (target != word);
      }
    }
  }
}

/// Also gives the textures of the other lobes.
VOXLUME_KERNEL Vec3 color_at(const layout::Scene& scene, const SurfacePoint& point, const MaterialBase& base,
                             Int& first_texture, Int& end_texture) {
  using M = layout::Material;
  const Vec3 color = base[&M::Base::color] * point.paint.tint;
  first_texture = end_texture = 0;
  if (!any(has_any(base[&M::Base::bits], layout::material_textured))) return color;
  const auto maps = gather(scene.materials, point.material, &M::maps);
  first_texture = maps[&M::Maps::first_for_lobes];
  end_texture = maps[&M::Maps::end_for_lobes];
  if (!any(maps[&M::Maps::color] != 0)) return color;
  return color * TextureSample(scene, maps[&M::Maps::color], point.paint.place).color();
}

/// Whether a material is mostly metal, and smoother than this, before its textures.
VOXLUME_KERNEL Mask is_polished(const layout::Scene& scene, Int material, float roughness) {
  Float lobes[4];
  gather_rows(&scene.materials->lobes.roughness, material * (sizeof(layout::Material) / 16), lobes);
  return (lobes[0] < roughness) & (lobes[1] > 0.5f);
}

/// The surface program of every built-in material.
VOXLUME_KERNEL void read_surface(Surface& surface, const layout::Scene& scene, const SurfacePoint& point,
                                 const MaterialBase& base) {
  const Int bits = base[&layout::Material::Base::bits];
  Int first_texture, end_texture;
  surface.color = color_at(scene, point, base, first_texture, end_texture);
  surface.layered = any(has_any(bits, layout::material_layered));
  if (!surface.layered) return;
  surface.thin = has_any(bits, layout::material_thin);
  read_lobes(surface, scene, point.material, first_texture, end_texture, TexturePlace(point.paint.place));
  // Light that is already in a solid meets nothing but glass on its way out.
  const Mask leaving = has_any(point.bits, point_behind) & has_any(bits, layout::material_solid);
  surface.lobes.transmission = select(leaving, 1.0f, surface.lobes.transmission);
}

}  // namespace voxlume::VOXLUME_TARGET
