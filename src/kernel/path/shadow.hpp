/// Shadow rays.
#pragma once

#include "kernel/bsdf/fresnel.hpp"
#include "kernel/path/path.hpp"
#include "kernel/surface/surface.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Light for a pixel, if a ray meets nothing.
struct Shadow {
  Vec3 radiance;
  Media media;
  Int pixel;
};

/// Lanes with no light to give have an idle ray.
struct Connection {
  Ray ray;
  Shadow shadow;
};

/// What is left of its light at distance `t`.
VOXLUME_KERNEL Vec3 light_at(const layout::Scene& scene, const layout::Frame& frame, const Ray& ray,
                             const Shadow& shadow, Float t) {
  if (!frame.has_media) return shadow.radiance;
  return shadow.radiance * Passage(scene, frame.fog, shadow.media.top(), ray).transmittance(t);
}

struct Crossing {
  Vec3 filter;
  Media beyond;
};

VOXLUME_KERNEL Crossing cross_glass(const layout::Scene& scene, const layout::Frame& frame, const Ray& ray,
                                    const Media& media, const SurfacePoint& point, const MaterialBase& base) {
  Surface surface;
  read_surface(surface, scene, point, base);
  const Boundary boundary = boundary_at(scene, point, surface, media);
  Float through = 0.0f;
  if (frame.shadows_cross_glass) {
    // Unbent, the ray meets both faces of a solid at its angle in the air.
    const Float eta = boundary.eta(0.0f);
    const Float fresnel = fresnel_dielectric(abs(dot(ray.direction, point.normal)), max(eta, 1.0f / eta));
    // Bending would have widened or narrowed the light's solid angle, which cancels out through a slab.
    through = select(is_lens(point, base[&layout::Material::Base::bits]), 0.0f,
                     saturate(surface.lobes.transmission)) *
              saturate(1.0f - surface.lobes.metallic) *
              select(surface.thin, 1.0f - fresnel_sheet(fresnel), (1.0f - fresnel) * square(eta));
  }
  return {select(boundary.absent, splat(1.0f), surface.color * select(boundary.faceless, 1.0f, through)),
          boundary.beyond};
}

/// Takes a shadow ray on through the surface that it hit, dimmed; it falls idle unless it may pass that.
VOXLUME_KERNEL Connection cross_surface(const layout::Scene& scene, const layout::Frame& frame,
                                        const Ray& ray, const Shadow& shadow, const Hit& hit) {
  const Mask active = hit.source != layout::hit_nothing;
  SurfacePoint point = point_at(scene, ray, hit, active);
  const Int noise = hash(bits_of(hit.t) + hash(bits_of(ray.origin.x) + bits_of(ray.direction.z)));
  const Float there = veil_at(scene, hit, point, active);
  const MaterialBase base =
      material_base(scene, point.material, point.paint, [&]() VOXLUME_LAMBDA { return to_unit(noise); });
  const Mask clear = active & has_any(base[&layout::Material::Base::bits], layout::material_transmits);
  const Mask passes = clear | (there < 1.0f);
  if (!any(passes)) return {{ray.origin, ray.direction, -1.0f}, shadow};

  Crossing crossing{splat(0.0f), shadow.media};
  if (any(clear))
    crossing = select(clear, cross_glass(scene, frame, ray, shadow.media, point, base), crossing);
  const Vec3 filter = crossing.filter * there + splat(1.0f - there);
  Vec3 radiance = light_at(scene, frame, ray, shadow, hit.t) * filter;
  if (frame.has_media) {
    // Most rays that a cloud has dimmed end here, and the rest make up for them.
    const Float survival = min(4.0f * max_component(radiance) / max_component(shadow.radiance), 1.0f);
    radiance = select(to_unit(hash(noise)) < survival, radiance / survival, splat(0.0f));
  }
  // Starting off the surface moves the ray's end too, which must stay short of the lamp.
  const Float left = max(ray.t_max - hit.t - 8.0f * point.margin, 0.0f);
  return {{point.spawn(ray.direction), ray.direction,
           select(passes & (max_component(radiance) > 0.0f), left, -1.0f)},
          {radiance, crossing.beyond, shadow.pixel}};
}

}  // namespace voxlume::VOXLUME_TARGET
