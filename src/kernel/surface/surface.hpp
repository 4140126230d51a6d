/// From a material and a place on it to the one record that the BSDF reads.
#pragma once

#include "kernel/bsdf/surface.hpp"
#include "kernel/surface/mesh_point.hpp"
#include "kernel/surface/voxel_point.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Where the active lanes' rays hit. Its normals face the ray.
VOXLUME_KERNEL SurfacePoint point_at(const layout::Scene& scene, const Ray& ray, const Hit& hit,
                                     Mask active) {
  const Vec3 up{0.0f, 1.0f, 0.0f};
  SurfacePoint point = plain_point({ray.at(hit.t).x, scene.ground_height, ray.at(hit.t).z}, up, 0);
  point.margin = abs(Float(scene.ground_height)) * rounding_margin + 1e-20f;
  point.paint.tint = splat(scene.ground_color);

  const Mask on_voxel = active & (hit.source < layout::hit_ground), in_bvh = active & (hit.source >= 0);
  const Mask on_sphere = in_bvh & has_any(hit.primitive, layout::hit_sphere_flag),
             on_triangle = in_bvh & !on_sphere;
  if (any(on_triangle)) point = select(on_triangle, triangle_point(scene, ray, hit, on_triangle), point);
  if (any(on_sphere)) point = select(on_sphere, sphere_point(scene, ray, hit, on_sphere), point);
  if (any(on_voxel)) point = select(on_voxel, voxel_point(scene, ray, hit, on_voxel), point);

  const Mask behind = dot(point.normal, ray.direction) > 0.0f;
  point.bits = point.bits | select(behind, point_behind, 0);
  point.normal = select(behind, -point.normal, point.normal);
  point.shading_normal = times_sign(point.shading_normal, splat(dot(point.shading_normal, point.normal)));
  return point;
}

using MaterialBase = Record<layout::Material::Base>;

VOXLUME_KERNEL MaterialBase material_base(const layout::Scene& scene, Int material) {
  return gather(scene.materials, material, &layout::Material::base);
}

/// Texture `slot` of a material: 0 for colour, 1 for emission, 2 for lobes.
VOXLUME_KERNEL TextureSample material_texture(const layout::Scene& scene, Int material, int slot, Vec2 uv,
                                              Mask active) {
  using M = layout::Material;
  return {scene, gather(scene.materials, material, &M::extras)[&M::Extras::textures] + slot, uv, active};
}

struct Emission {
  Vec3 radiance;
  Float density;  ///< Per unit area, with which lamps of this material are sampled.
};

VOXLUME_KERNEL Emission emission_of(const layout::Scene& scene, Int material, Int bits, Vec2 uv,
                                    Mask behind) {
  using M = layout::Material;
  const auto emission = gather(scene.materials, material, &M::emission);
  Vec3 radiance = select(behind & !has_any(bits, layout::material_emits_behind), splat(0.0f),
                         emission[&M::Emission::radiance]);
  if (const Mask textured = has_any(bits, layout::material_emission_texture); any(textured)) {
    radiance =
        select(textured, radiance * material_texture(scene, material, 1, uv, textured).color(), radiance);
  }
  return {radiance, emission[&M::Emission::density]};
}

/// The surface program of every built-in material.
VOXLUME_KERNEL Surface surface_of(const layout::Scene& scene, const SurfacePoint& point,
                                  const MaterialBase& base) {
  using M = layout::Material;
  const Int bits = base[&M::Base::bits];
  Surface surface = lambertian(base[&M::Base::color] * point.paint.tint);
  if (const Mask textured = has_any(bits, layout::material_color_texture); any(textured)) {
    const Vec3 color = material_texture(scene, point.material, 0, point.paint.uv, textured).color();
    surface.color = select(textured, surface.color * color, surface.color);
  }
  if (!any(has_any(bits, layout::material_glossy))) return surface;

  const auto lobes = gather(scene.materials, point.material, &M::lobes);
  surface.roughness = lobes[&M::Lobes::roughness];
  surface.metallic = lobes[&M::Lobes::metallic];
  surface.specular = lobes[&M::Lobes::specular];
  surface.transmission = lobes[&M::Lobes::transmission];
  surface.thin = has_any(bits, layout::material_thin);
  if (const Mask textured = has_any(bits, layout::material_lobe_texture); any(textured)) {
    const TextureSample texels = material_texture(scene, point.material, 2, point.paint.uv, textured);
    surface.roughness = select(textured, surface.roughness * texels.channel(1), surface.roughness);
    surface.metallic = select(textured, surface.metallic * texels.channel(2), surface.metallic);
  }
  // Light that is already in a solid meets nothing but glass on its way out.
  const Mask leaving = has_any(point.bits, point_behind) & (surface.transmission > 0.0f) & !surface.thin;
  const Float ior = gather(scene.materials, point.material, &M::extras)[&M::Extras::ior];
  surface.eta = select(leaving, 1.0f / ior, ior / point.outer_ior);
  surface.transmission = select(leaving, 1.0f, surface.transmission);
  return surface;
}

}  // namespace voxlume::VOXLUME_TARGET
