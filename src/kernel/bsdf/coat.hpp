#pragma once

#include "kernel/bsdf/albedo.hpp"
#include "kernel/bsdf/surface.hpp"

namespace voxlume::VOXLUME_TARGET {

/// A clear dielectric on top, with a normal of its own.
class Coat {
 public:
  Coat() = default;

  VOXLUME_KERNEL Coat(const layout::AlbedoTables& tables, const Surface& surface, Vec3 wo, Vec3 normal,
                      Float least_alpha)
      : basis_(normal),
        wo_(basis_.to_local(wo)),
        amount_(saturate(surface.lobes.coat)),
        eta_(clamp(surface.lobes.coat_ior, least_eta, greatest_eta)) {
    wo_.z = max(wo_.z, 1e-5f);
    ggx_ = make_ggx(clamp(square(surface.lobes.coat_roughness), least_alpha, 1.0f), 0.0f);
    albedo_ = amount_ * facet_albedo(tables, wo_.z, ggx_.alpha_y, eta_).reflected;
  }

  [[nodiscard]] VOXLUME_KERNEL Float albedo() const { return albedo_; }
  [[nodiscard]] VOXLUME_KERNEL Float alpha() const { return ggx_.alpha_y; }

  /// What a tilted coat reflects under the surface is folded back.
  [[nodiscard]] VOXLUME_KERNEL BsdfValue eval(Vec3 wi) const {
    Vec2 sum = value_and_pdf(wi);
    if (const Mask tilted = basis_.z.z < 1.0f; any(tilted)) {
      const Vec2 folded = value_and_pdf({wi.x, wi.y, -wi.z});
      sum = {sum.x + select(tilted, folded.x, 0.0f), sum.y + select(tilted, folded.y, 0.0f)};
    }
    return {splat(select(wi.z > 0.0f, sum.x, 0.0f)), select(wi.z > 0.0f, sum.y, 0.0f)};
  }

  /// A direction under the coat's own horizon comes back as one under the surface.
  [[nodiscard]] VOXLUME_KERNEL Vec3 sample(Vec2 u) const {
    const Vec3 wi = reflect(wo_, ggx_.sample_normal(wo_, u));
    const Vec3 outer = basis_.to_world(wi);
    return {outer.x, outer.y, times_sign(abs(outer.z), wi.z)};
  }

 private:
  [[nodiscard]] VOXLUME_KERNEL Vec2 value_and_pdf(Vec3 outer_wi) const {
    const Vec3 wi = basis_.to_local(outer_wi), h = normalize(wo_ + wi);
    const Float pdf = 0.25f * ggx_.distribution(h) * ggx_.visibility(wo_);
    const Float weight = amount_ * fresnel_dielectric(dot(wo_, h), eta_) * ggx_.visibility(wi) * wi.z;
    return {select(wi.z > 0.0f, weight * pdf, 0.0f), select(wi.z > 0.0f, pdf, 0.0f)};
  }

  Basis basis_;
  Vec3 wo_;
  Float amount_, eta_, albedo_;
  Ggx ggx_;
};

}  // namespace voxlume::VOXLUME_TARGET
