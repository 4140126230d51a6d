#pragma once

#include "kernel/bsdf/albedo.hpp"
#include "kernel/bsdf/surface.hpp"
#include "kernel/bsdf/thin_film.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Microfacets that are part metal, part glass, and part a gloss over a diffuse base. Metal and glass are
/// scaled to make up for light that would have met a second facet (Turquin 2019); under a gloss, the base
/// gets that light.
class Facets {
 public:
  Facets() = default;

  /// `light` is what the layers above let through.
  VOXLUME_KERNEL Facets(const layout::AlbedoTables& tables, const Surface& surface, const Incidence& in,
                        Float light)
      : surface_(&surface), wo_(in.wo), least_chance_(in.least_chance) {
    const Vec3 wo = in.wo;
    const Float eta = in.eta;
    const auto& lobes = surface.lobes;
    const Float metal = light * saturate(lobes.metallic),
                glass = (light - metal) * saturate(lobes.transmission), opaque = light - metal - glass;
    // Only solid glass is met from its denser side.
    const Mask inward = (eta >= 1.0f) | surface.thin | (glass == 0.0f);
    const Float contrast = clamp(max(eta, 1.0f / eta), least_eta, greatest_eta);
    eta_ = select(inward, contrast, 1.0f / contrast);
    const Float gloss = select(inward, opaque * saturate(lobes.specular), 0.0f);

    const Float alpha = clamp(square(lobes.roughness), in.least_alpha, 1.0f);
    const Float anisotropy = select(glass > 0.0f, 0.0f, saturate(lobes.anisotropy));
    ggx_ = make_ggx(alpha, anisotropy);
    FacetAlbedo albedo = facet_albedo(tables, wo.z, alpha, eta_);

    // A dielectric facet reflects `flat + curve * fresnel`, whose albedo is as linear.
    const Float head_on = fresnel_head_on(eta_);
    // Past an index of 3.7, reflectance dips before it rises, and the dip must stay above 0.
    const Vec3 tinted = min(max(lobes.specular_color * head_on, splat(0.5f * head_on - 0.165f)), splat(1.0f));
    Vec3 curve = select(inward, (splat(1.0f) - tinted) / (1.0f - head_on), splat(1.0f)),
         flat = splat(1.0f) - curve;
    if (const Mask stretched = anisotropy > 0.0f; any(stretched)) {
      // Their albedo is known only for a reflectance that is the same on every facet.
      flat = select(stretched, flat + curve * (albedo.reflected / albedo.mirror), flat);
      curve = select(stretched, splat(0.0f), curve);
      albedo.mirror = select(stretched, anisotropic_albedo(tables, wo, ggx_, anisotropy), albedo.mirror);
    }
    has_metal_ = any(metal > 0.0f);
    has_index_ = has_metal_ && any(max_component(lobes.metal_k) > 0.0f);
    const Vec3 metal_head_on = metal_reflectance(1.0f);
    Vec3 filmed_metal = splat(0.0f);
    const Float film = select(inward, saturate(lobes.iridescence), 0.0f);
    if (any(film > 0.0f)) {
      const ThinFilm thin_film(wo.z, lobes.film_ior, lobes.film_nanometers);
      flat = mix(flat, thin_film.over(tinted), film);
      curve = curve * (1.0f - film);
      filmed_metal = thin_film.over(metal_head_on) * film;
    }

    const Vec3 metal_gain =
        (splat(1.0f) + (metal_head_on * (1.0f - film) + filmed_metal) * (1.0f / albedo.mirror - 1.0f)) *
        metal;
    // A sheet passes what each facet does not reflect. In a solid, refracted rays are masked in another way,
    // so they make up as a whole for what a tint or a film adds to the reflection.
    const Vec3 added = flat * albedo.mirror + (curve - splat(1.0f)) * albedo.reflected;
    const Float total =
        select(surface.thin, albedo.mirror,
               select(inward, max(albedo.total, albedo.reflected + max_component(added)), albedo.total));
    const Vec3 rest =
        splat(1.0f) + (splat(total - albedo.total) - added) / max(albedo.total - albedo.reflected, 1e-3f);
    metal_ = metal_gain * (1.0f - film);
    gloss_ = gloss;
    glass_ = glass / total;
    flat_ = flat * (gloss + glass_) + metal_gain * filmed_metal;
    curve_ = curve;
    through_ = surface.color * select(surface.thin, curve, max(rest, splat(0.0f))) * glass_;
    through_flat_ =
        surface.color * max(splat(1.0f) - flat - curve, splat(0.0f)) * select(surface.thin, glass_, 0.0f);

    const Vec3 glint = max(flat * albedo.mirror + curve * albedo.reflected, splat(0.0f)) * gloss;
    // As in glTF, a tinted gloss leaves the base its own colour. A film leaves it the complement.
    base_ = max(splat(opaque) - mix(splat(max_component(glint)), glint, film), splat(0.0f));
    metal_share_ = metal;
    share_ = metal + glass + max_component(glint);
  }

  /// The light that reaches the diffuse base.
  [[nodiscard]] VOXLUME_KERNEL Vec3 base() const { return base_; }
  /// About how much light they scatter.
  [[nodiscard]] VOXLUME_KERNEL Float share() const { return share_; }
  [[nodiscard]] VOXLUME_KERNEL Float alpha() const { return ggx_.alpha_x; }
  [[nodiscard]] VOXLUME_KERNEL Mask transmit() const { return glass_ > 0.0f; }

  /// Of a smooth surface.
  [[nodiscard]] VOXLUME_KERNEL Float transmit_chance() const { return facet_at(wo_.z).transmit_chance; }

  /// Refraction leaves radiance unscaled, so that uniform light is as bright in glass as around it.
  [[nodiscard]] VOXLUME_KERNEL BsdfValue eval(Vec3 wi) const {
    // A thin sheet transmits the mirror image of its reflection.
    const Mask below = wi.z < 0.0f, bends = below & !surface_->thin;
    const Vec3 sum = wo_ + select(bends, wi * eta_, {wi.x, wi.y, abs(wi.z)});
    const Float inverse_length = 1.0f / length(sum);
    const Vec3 h = sum * times_sign(inverse_length, sum.z);
    const Float cos_o = dot(wo_, h);
    const Float jacobian = select(bends, -dot(wi, h) * cos_o * square(eta_ * inverse_length), 0.25f);
    const Mask seen = (cos_o > 0.0f) & (jacobian > 0.0f);
    const Float density = ggx_.distribution(h) * ggx_.visibility(wo_) * jacobian;

    const Facet facet = facet_at(cos_o);
    Vec3 reflected = flat_ + curve_ * facet.reflected;
    if (has_metal_) reflected = reflected + metal_ * metal_reflectance(cos_o);
    const Vec3 scattered =
        select(below, through_flat_ + through_ * facet.transmitted, max(reflected, splat(0.0f)));
    return {select(seen, scattered * (density * ggx_.visibility(wi) * abs(wi.z)), splat(0.0f)),
            select(seen, density * select(below, facet.transmit_chance, 1.0f - facet.transmit_chance), 0.0f)};
  }

  struct Sample {
    Vec3 wi;
    Mask transmits;
  };

  [[nodiscard]] VOXLUME_KERNEL Sample sample(Vec2 u, Float u_side) const {
    const Vec3 h = ggx_.sample_normal(wo_, u), mirrored = reflect(wo_, h);
    if (!any(transmit())) return {mirrored, no_lanes()};
    const Mask transmits = u_side < facet_at(dot(wo_, h)).transmit_chance;
    const Vec3 through = select(surface_->thin, {mirrored.x, mirrored.y, -mirrored.z}, refract(wo_, h, eta_));
    return {select(transmits, through, mirrored), transmits};
  }

 private:
  struct Facet {
    Float reflected, transmitted, transmit_chance;
  };

  [[nodiscard]] VOXLUME_KERNEL Facet facet_at(Float cosine) const {
    const Float fresnel = fresnel_dielectric(cosine, eta_);
    if (!any(transmit())) return {gloss_ * fresnel, 0.0f, 0.0f};
    const Float of_glass = select(surface_->thin, fresnel_sheet(fresnel), fresnel);
    const Float reflected = gloss_ * fresnel + glass_ * of_glass,
                through = max_component(through_flat_ + through_ * (1.0f - of_glass));
    const Float back = metal_share_ + max(max_component(flat_ + curve_ * reflected), 0.0f);
    return {reflected, 1.0f - of_glass, min(through / max(through + back, 1e-20f), 1.0f - least_chance_)};
  }

  [[nodiscard]] VOXLUME_KERNEL Vec3 metal_reflectance(Float cosine) const {
    const Vec3 schlick = fresnel_schlick(cosine, surface_->color, splat(1.0f)), k = surface_->lobes.metal_k;
    if (!has_index_) return schlick;
    return select(max_component(k) > 0.0f,
                  surface_->color * fresnel_conductor(saturate(cosine), surface_->lobes.metal_eta, k),
                  schlick);
  }

  const Surface* surface_;
  bool has_metal_, has_index_;  ///< In any lane.
  Vec3 wo_;
  Ggx ggx_;
  Float least_chance_, eta_, gloss_, glass_, metal_share_, share_;
  Vec3 metal_, flat_, curve_, through_flat_, through_, base_;
};

}  // namespace voxlume::VOXLUME_TARGET
