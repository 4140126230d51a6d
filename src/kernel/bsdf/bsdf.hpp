/// The one BSDF: a coat, over a sheen, over facets, over a diffuse base. Each layer gets the light that those
/// above leave of `wo`, so a white surface returns all of it. Directions are about the shading normal +Z and
/// point away from the surface; `wo` is above it.
#pragma once

#include "kernel/bsdf/coat.hpp"
#include "kernel/bsdf/facets.hpp"

namespace voxlume::VOXLUME_TARGET {

class Bsdf {
 public:
  /// Lambertian until `layer` is called. The surface must outlive it.
  VOXLUME_KERNEL explicit Bsdf(const Surface& surface) : surface_(surface) {}

  /// Skips each lobe that no lane has.
  VOXLUME_RARE void layer(const layout::AlbedoTables& tables, const Incidence& in) {
    const auto& lobes = surface_.lobes;
    layered_ = true;
    wo_ = in.wo;
    has_coat_ = any(lobes.coat > 0.0f);
    has_sheen_ = any(lobes.sheen > 0.0f);
    has_facets_ = any(lobes.metallic + lobes.specular + lobes.transmission > 0.0f);
    has_rough_diffuse_ = any(lobes.diffuse_roughness > 0.0f);

    Float light = 1.0f, coat = 0.0f, sheen = 0.0f, facets = 0.0f, widest = 0.0f;
    if (has_coat_) {
      coat_ = Coat(tables, surface_, wo_, in.coat_normal, in.least_alpha);
      coat = coat_.albedo();
      light = light - coat;
      widest = select(coat > 0.0f, coat_.alpha(), widest);
    }
    if (has_sheen_) {
      sheen_roughness_ = clamp(lobes.sheen_roughness, smoothest_sheen, 1.0f);
      const Float albedo = sheen_albedo(tables, wo_.z, sheen_roughness_);
      sheen_ = min(lobes.sheen_color * lobes.sheen, splat(1.0f)) * (light / max(albedo, 1.0f));
      sheen = max_component(sheen_) * albedo;
      light = max(light - sheen, 0.0f);
    }
    Vec3 base = surface_.color * light;
    glass_ = no_lanes();
    if (has_facets_) {
      facets_ = Facets(tables, surface_, in, light);
      base = surface_.color * facets_.base();
      facets = facets_.share();
      glass_ = facets_.transmit();
      widest = select(facets > 0.0f, max(widest, facets_.alpha()), widest);
    }
    under_ = base * saturate(lobes.subsurface);
    diffuse_ = base - under_;

    const Float matte = max_component(diffuse_) + sheen, under = max_component(under_);
    const Float least = in.least_chance * (matte + under + coat + facets);
    const auto favored = [&](Float share, Float alpha) VOXLUME_LAMBDA {
      return select((share > 0.0f) & (alpha < 0.05f), max(share, least), share);
    };
    if (has_coat_) coat = favored(coat, coat_.alpha());
    if (has_facets_) facets = favored(facets, facets_.alpha());
    const Float scale = 1.0f / max(matte + under + coat + facets, 1e-20f);
    chances_ = {matte * scale, under * scale, coat * scale, facets * scale};
    sharp_ = (widest < 2e-3f) & (matte + select(surface_.thin, under, 0.0f) == 0.0f);
  }

  /// Whether light from behind counts.
  [[nodiscard]] VOXLUME_KERNEL Mask transmits() const {
    return layered_ ? glass_ | (surface_.thin & (chances_.under > 0.0f)) : no_lanes();
  }

  /// So close to a mirror or clear glass that sampling lights is of no use.
  [[nodiscard]] VOXLUME_KERNEL Mask sharp() const { return layered_ ? sharp_ : no_lanes(); }

  [[nodiscard]] VOXLUME_KERNEL BsdfValue eval(Vec3 wi) const {
    if (layered_) return eval_layers(wi);
    const Float pdf = max(wi.z, 0.0f) * inv_pi;
    return {surface_.color * pdf, pdf};
  }

  /// Of a sharp surface: `u_lobe` under this gives a sample that goes through.
  [[nodiscard]] VOXLUME_KERNEL Float transmit_chance() const {
    return layered_ && has_facets_ ? chances_.facets * facets_.transmit_chance() : 0.0f;
  }

  /// About what the wide lobes scatter.
  [[nodiscard]] VOXLUME_KERNEL Vec3 matte_albedo() const {
    if (!layered_) return surface_.color;
    return diffuse_ + under_ + (has_sheen_ ? sheen_ * 0.25f : splat(0.0f));
  }

  /// Whether those are Lambert's alone.
  [[nodiscard]] VOXLUME_KERNEL Mask matte_is_plain() const {
    const auto& lobes = surface_.lobes;
    return layered_ ? lobes.diffuse_roughness + lobes.sheen + lobes.subsurface + lobes.transmission == 0.0f
                    : all_lanes();
  }

  /// Their part of `eval`, for a layered surface.
  [[nodiscard]] VOXLUME_KERNEL BsdfValue eval_matte(const Vec3& wi) const {
    const Vec3 up{wi.x, wi.y, abs(wi.z)};
    Vec3 matte = diffuse_;
    if (has_rough_diffuse_)
      matte = matte * rough_diffuse(wo_, up, saturate(surface_.lobes.diffuse_roughness));
    if (has_sheen_) matte = matte + sheen_ * sheen_lobe(wo_, up, sheen_roughness_);
    const Mask above = wi.z > 0.0f;
    const Float cosine_pdf = select(above | surface_.thin, up.z * inv_pi, 0.0f);
    return {select(above, matte, under_) * cosine_pdf,
            select(above, chances_.matte, chances_.under) * cosine_pdf};
  }

  /// `u_lobe` chooses the lobe, and `u` the direction within it.
  [[nodiscard]] VOXLUME_KERNEL BsdfSample sample(Vec2 u, Float u_lobe) const {
    if (layered_) return sample_layers({u.x, u.y, u_lobe});
    const Vec3 wi = sample_cosine_hemisphere(u);
    return {wi, surface_.color, max(wi.z * inv_pi, 1e-12f), all_lanes(), no_lanes()};
  }

 private:
  [[nodiscard]] VOXLUME_RARE BsdfValue eval_layers(const Vec3& wi) const {
    BsdfValue sum = eval_matte(wi);
    const auto add = [&](const BsdfValue& lobe, Float chance)
                         VOXLUME_LAMBDA { sum = {sum.value + lobe.value, sum.pdf + lobe.pdf * chance}; };
    if (has_coat_) add(coat_.eval(wi), chances_.coat);
    if (has_facets_) add(facets_.eval(wi), chances_.facets);
    return sum;
  }

  [[nodiscard]] VOXLUME_RARE BsdfSample sample_layers(const Vec3& random) const {
    const Vec2 u{random.x, random.y};
    // Past the facets, then the coat, then what goes under. What is left for the last is matte.
    const Float past_facets = random.z - chances_.facets, past_coat = past_facets - chances_.coat;
    const Mask diffuse = past_coat >= 0.0f, under = diffuse & (past_coat < chances_.under);
    Vec3 wi = sample_cosine_hemisphere(u);
    wi.z = select(under, -wi.z, wi.z);
    Mask transmits = under;
    if (const Mask chosen = (past_facets >= 0.0f) & !diffuse; any(chosen))
      wi = select(chosen, coat_.sample(u), wi);
    if (const Mask chosen = past_facets < 0.0f; any(chosen)) {
      const Facets::Sample sample = facets_.sample(u, random.z / chances_.facets);
      wi = select(chosen, sample.wi, wi);
      transmits = transmits | (chosen & sample.transmits);
    }
    wi = normalize(wi);
    const BsdfValue at = eval_layers(wi);
    const Mask valid = (at.pdf > 0.0f) & (select(transmits, -wi.z, wi.z) > 0.0f),
               dives = under & !surface_.thin;
    return {wi, select(dives, under_ / chances_.under, select(valid, at.value / at.pdf, splat(0.0f))), at.pdf,
            diffuse, dives};
  }

  const Surface& surface_;
  bool layered_ = false, has_coat_, has_sheen_, has_facets_, has_rough_diffuse_;  ///< In any lane.
  Mask glass_, sharp_;
  Vec3 wo_, diffuse_, under_, sheen_;
  Float sheen_roughness_;
  struct {
    Float matte, under, coat, facets;
  } chances_;
  Coat coat_;
  Facets facets_;
};

}  // namespace voxlume::VOXLUME_TARGET
