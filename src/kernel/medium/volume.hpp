/// Even media: the inside of a solid, or the fog in the air. Collisions are grey and absorption has colour.
#pragma once

#include "kernel/trace/ray.hpp"
#include "kernel/warp.hpp"
#include "layout/frame.hpp"
#include "layout/scene.hpp"

namespace voxlume::VOXLUME_TARGET {

/// The stretch of a ray that lies in a medium, and what it meets there for each unit of length.
class Passage {
 public:
  VOXLUME_KERNEL Passage(const layout::Scene& scene, const layout::Fog& fog, Int medium, const Ray& ray) {
    using I = layout::Material::Interior;
    const auto interior =
        gather(scene.materials, medium & layout::medium_material, &layout::Material::interior);
    const Mask air = medium == 0;
    const Float inverse = safe_inverse(ray.direction).y;
    const Float to_bottom = (fog.bottom - ray.origin.y) * inverse,
                to_top = (fog.top - ray.origin.y) * inverse;
    begin_ = select(air, max(min(to_bottom, to_top), 0.0f), 0.0f);
    end_ = select(air, min(max(to_bottom, to_top), far_away), far_away);
    absorption_ = interior[&I::absorption];
    scattering_ = select(air, fog.density, interior[&I::scattering]);
  }

  [[nodiscard]] VOXLUME_KERNEL Float begin() const { return begin_; }
  [[nodiscard]] VOXLUME_KERNEL Float end() const { return end_; }

  /// Where the ray collides, or `far_away`.
  [[nodiscard]] VOXLUME_KERNEL Float sample_distance(Float u) const {
    const Float t = begin_ - log(1.0f - u) / scattering_;
    return select((scattering_ > 0.0f) & (t < end_), max(t, 0.0f), far_away);
  }

  /// What absorption leaves of a path at distance `t`. Its collisions are sampled.
  [[nodiscard]] VOXLUME_KERNEL Vec3 unabsorbed(Float t) const { return exp(absorption_ * -t); }

  /// The chance of no collision before `t`.
  [[nodiscard]] VOXLUME_KERNEL Float unscattered(Float t) const {
    return exp(scattering_ * min(begin_ - min(t, end_), 0.0f));
  }

  /// What is left of a shadow ray.
  [[nodiscard]] VOXLUME_KERNEL Vec3 transmittance(Float t) const {
    return exp((absorption_ + splat(scattering_)) * min(begin_ - min(t, end_), 0.0f));
  }

 private:
  Float begin_, end_, scattering_;
  Vec3 absorption_;
};

/// Henyey and Greenstein's phase function. As for a BSDF, +Z is back along the path.
struct Phase {
  Vec3 albedo;
  Float anisotropy;

  /// Its value too, per unit solid angle.
  [[nodiscard]] VOXLUME_KERNEL Float pdf(Vec3 wi) const {
    const Float g = anisotropy, d = 1.0f + g * (g + 2.0f * wi.z);
    return (0.25f * inv_pi) * (1.0f - g * g) / (d * sqrt(d));
  }

  [[nodiscard]] VOXLUME_KERNEL Vec3 sample(Vec2 u) const {
    // The inverse of its distribution, in a form that holds as g goes to 0.
    const Float g = anisotropy, t = 2.0f * u.x - 1.0f, d = 1.0f + g * t;
    const Float forward =
        clamp((t + g) / d + 0.5f * g * (1.0f - g * g) * (1.0f - t * t) / (d * d), -1.0f, 1.0f);
    const Float sine = safe_sqrt(1.0f - forward * forward);
    const SineCosine azimuth = sincos_turns(u.y);
    return {sine * azimuth.cosine, sine * azimuth.sine, -forward};
  }
};

VOXLUME_KERNEL Phase phase_in(const layout::Scene& scene, const layout::Fog& fog, Int medium) {
  using C = layout::Material::Collision;
  const auto collision =
      gather(scene.materials, medium & layout::medium_material, &layout::Material::collision);
  return select(medium == 0, Phase{splat(fog.albedo), fog.anisotropy},
                Phase{collision[&C::albedo], collision[&C::anisotropy]});
}

}  // namespace voxlume::VOXLUME_TARGET
