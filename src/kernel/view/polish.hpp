/// A layered surface as the texel and direct modes take it: a Lambertian part, a perfect mirror and clear
/// glass.
#pragma once

#include "kernel/path/features.hpp"

namespace voxlume::VOXLUME_TARGET {

struct Polish {
  Vec3 matte, reflected, transmitted;  ///< The weight of each part.
  Vec3 through;                        ///< The direction of the last.
  Media beyond;
};

/// Without `reflections`, metal is matte and glass lets everything through.
VOXLUME_RARE Polish polish_of(const layout::Scene& scene, const SurfacePoint& point, const Surface& surface,
                              const Media& media, const Vec3& normal, const Vec3& wo, bool reflections) {
  const auto& lobes = surface.lobes;
  const Boundary boundary = boundary_at(scene, point, surface, media);
  // Between these two roughnesses, a mirror turns into a matte surface.
  const auto shine = [&](Float roughness)
                         VOXLUME_LAMBDA { return reflections ? saturate(2.0f - 5.0f * roughness) : 0.0f; };
  const Float cosine = saturate(dot(wo, normal)), eta = boundary.eta(0.0f),
              face = fresnel_dielectric(cosine, eta);
  const Float metal = saturate(lobes.metallic), glass = (1.0f - metal) * saturate(lobes.transmission),
              base = 1.0f - metal - glass, mirror = shine(lobes.roughness);
  const Float fresnel = reflections ? select(surface.thin, fresnel_sheet(face), face) : 0.0f,
              gloss = saturate(lobes.specular) * mirror * face,
              coat = saturate(lobes.coat) * shine(lobes.coat_roughness) *
                     fresnel_dielectric(cosine, max(lobes.coat_ior, 1.0f));
  const Vec3 head_on = albedo_of(surface);
  const Mask straight = surface.thin | boundary.faceless | (face >= 1.0f);
  const Polish polish{
      (surface.color * (base * (1.0f - gloss)) + head_on * (metal * (1.0f - mirror))) * (1.0f - coat),
      (fresnel_schlick(cosine, head_on, splat(1.0f)) * (metal * mirror) +
       splat(glass * fresnel + base * gloss)) *
              (1.0f - coat) +
          splat(coat),
      surface.color * (glass * (1.0f - fresnel) * (1.0f - coat)),
      select(straight, -wo, refract(wo, normal, eta)), boundary.beyond};
  return select(
      boundary.faceless,
      {splat(0.0f), splat(0.0f), select(boundary.absent, splat(1.0f), surface.color), -wo, boundary.beyond},
      polish);
}

/// Of a surface of which only this share is `there`.
VOXLUME_KERNEL Polish veiled(const Polish& polish, Float there, Vec3 direction, const Media& media) {
  const Mask straight = (there < 1.0f) & (max_component(polish.transmitted) == 0.0f);
  return {polish.matte * there, polish.reflected * there, polish.transmitted * there + splat(1.0f - there),
          select(straight, direction, polish.through), select(straight, media, polish.beyond)};
}

}  // namespace voxlume::VOXLUME_TARGET
