/// The one BSDF: a diffuse base under microfacets that reflect as metal or dielectric and may transmit.
/// Directions are about the shading normal +Z and point away from the surface; `wo` is above it.
#pragma once

#include "kernel/bsdf/fresnel.hpp"
#include "kernel/bsdf/ggx.hpp"
#include "kernel/bsdf/surface.hpp"
#include "kernel/color.hpp"

namespace voxlume::VOXLUME_TARGET {

struct BsdfValue {
  Vec3 value;  ///< Times the cosine of `wi`.
  Float pdf;   ///< Per unit solid angle.
};

struct BsdfSample {
  Vec3 wi;
  Vec3 weight;  ///< Value over pdf; zero for a sample that failed.
  Float pdf;
  Mask diffuse;  ///< From the diffuse lobe.
};

/// Refraction leaves radiance unscaled, so that uniform light is as bright in glass as around it.
class Bsdf {
 public:
  /// A mirror is a very narrow lobe rather than a case of its own.
  static constexpr float mirror_alpha = 1e-4f;

  VOXLUME_KERNEL Bsdf(const Surface& surface, Vec3 wo, Float least_alpha = mirror_alpha)
      : surface_(surface),
        wo_(wo),
        glossy_(any(surface.metallic + surface.specular + surface.transmission > 0.0f)) {
    if (!glossy_) return;
    alpha_ = max(square(surface.roughness), least_alpha);
    // Matched indices would refract into a single direction, which has no density.
    surface_.eta = select(abs(surface.eta - 1.0f) < 2e-3f, 1.002f, surface.eta);
    const Float opaque = (1.0f - surface.metallic) * (1.0f - surface.transmission);
    glass_ = (1.0f - surface.metallic) * surface.transmission;
    coat_ = glass_ + opaque * surface.specular;
    // What the coat does not reflect reaches the base; normalised so that a white base returns all of it.
    const Float fresnel = fresnel_dielectric(wo.z, surface_.eta),
                through = opaque * (1.0f - surface.specular * fresnel);
    diffuse_ = through / (1.0f - surface.specular * mean_fresnel_dielectric(max(surface_.eta, 1.0f)));
    const Float diffuse = through * max_component(surface.color);
    diffuse_chance_ = diffuse / max(diffuse + surface.metallic + glass_ + (coat_ - glass_) * fresnel, 1e-20f);
  }

  [[nodiscard]] VOXLUME_KERNEL bool glossy() const { return glossy_; }

  [[nodiscard]] VOXLUME_KERNEL Mask transmits() const { return glass_ > 0.0f; }

  /// So close to a mirror or clear glass that sampling lights is of no use.
  [[nodiscard]] VOXLUME_KERNEL Mask sharp() const { return (alpha_ < 2e-3f) & (diffuse_chance_ == 0.0f); }

  [[nodiscard]] VOXLUME_KERNEL BsdfValue eval(Vec3 wi) const {
    const Float cosine_pdf = max(wi.z, 0.0f) * inv_pi;
    if (!glossy_) return {surface_.color * cosine_pdf, cosine_pdf};

    // A thin sheet transmits the mirror image of its reflection.
    const Mask below = wi.z < 0.0f, bends = below & !surface_.thin;
    const Vec3 far = select(bends, wi * surface_.eta, {wi.x, wi.y, abs(wi.z)}), sum = wo_ + far;
    const Float inverse_length = 1.0f / length(sum);
    const Vec3 h = sum * times_sign(inverse_length, sum.z);
    const Float cos_o = dot(wo_, h), cos_i = dot(wi, h);
    const Float jacobian = select(bends, -cos_i * square(surface_.eta * inverse_length), 0.25f / cos_o);
    const Float density =
        select((cos_o > 0.0f) & (jacobian > 0.0f),
               ggx_distribution(h, alpha_) * ggx_visibility(wo_, alpha_) * cos_o * jacobian, 0.0f);

    const Facet facet = facet_at(cos_o);
    const Vec3 reflected =
        fresnel_schlick(cos_o, surface_.color) * surface_.metallic + splat(coat_ * facet.fresnel);
    const Vec3 scattered = select(below, surface_.color * (glass_ * (1.0f - facet.fresnel)), reflected);
    const Float base =
        diffuse_ * (1.0f - surface_.specular * fresnel_dielectric(wi.z, surface_.eta)) * cosine_pdf;
    return {scattered * (density * ggx_visibility(wi, alpha_) * abs(wi.z)) + surface_.color * base,
            mix(density * select(below, facet.transmit_chance, 1.0f - facet.transmit_chance), cosine_pdf,
                diffuse_chance_)};
  }

  /// `u_lobe` chooses the lobe, and `u` the direction within it.
  [[nodiscard]] VOXLUME_KERNEL BsdfSample sample(Vec2 u, Float u_lobe) const {
    const Vec3 diffuse_wi = sample_cosine_hemisphere(u);
    if (!glossy_) return {diffuse_wi, surface_.color, max(diffuse_wi.z * inv_pi, 1e-12f), all_lanes()};

    const Vec3 h = sample_ggx_normal(wo_, alpha_, u), mirrored = reflect(wo_, h);
    const Float cos_o = dot(wo_, h), eta = surface_.eta;
    const Mask diffuse = u_lobe < diffuse_chance_;
    const Mask transmits =
        (!diffuse) & (1.0f - u_lobe <= (1.0f - diffuse_chance_) * facet_at(cos_o).transmit_chance);
    const Vec3 refracted = h * (cos_o / eta - refracted_cosine(cos_o, eta)) - wo_ / eta;
    const Vec3 through = select(surface_.thin, {mirrored.x, mirrored.y, -mirrored.z}, refracted);
    const Vec3 wi = normalize(select(diffuse, diffuse_wi, select(transmits, through, mirrored)));
    const BsdfValue at = eval(wi);
    const Mask valid = (at.pdf > 0.0f) & (select(transmits, -wi.z, wi.z) > 0.0f);
    return {wi, select(valid, at.value / at.pdf, splat(0.0f)), at.pdf, diffuse};
  }

 private:
  struct Facet {
    Float fresnel, transmit_chance;
  };

  [[nodiscard]] VOXLUME_KERNEL Facet facet_at(Float cosine) const {
    const Float fresnel = fresnel_dielectric(cosine, surface_.eta), transmitted = glass_ * (1.0f - fresnel);
    return {fresnel, transmitted / max(transmitted + surface_.metallic + coat_ * fresnel, 1e-20f)};
  }

  Surface surface_;
  Vec3 wo_;
  bool glossy_;  ///< In any lane.
  Float alpha_ = 1.0f, glass_ = 0.0f, coat_ = 0.0f, diffuse_ = 1.0f, diffuse_chance_ = 1.0f;
};

}  // namespace voxlume::VOXLUME_TARGET
