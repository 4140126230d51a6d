#pragma once

#include "kernel/bsdf/bsdf.hpp"
#include "kernel/path/path.hpp"
#include "kernel/surface/orientation.hpp"
#include "kernel/surface/surface.hpp"

namespace voxlume::VOXLUME_TARGET {

/// What is at a path's vertex, made ready to scatter: a surface, or in some lanes a medium.
class Scatterer {
 public:
  VOXLUME_KERNEL Scatterer(const layout::Scene& scene, const layout::Frame& frame, const Path& path,
                           const SurfacePoint& point, const MaterialBase& base, Vec3 wo, Mask collides)
      : bsdf(surface), collides_(collides), any_collides_(frame.has_media && any(collides)) {
    read_surface(surface, scene, point, base);
    surface.color = max(surface.color, splat(frame.least_albedo));

    const Int bits = base[&layout::Material::Base::bits];
    Orientation orientation{point.shading_normal, point.shading_normal, point.tangent};
    const bool oriented = any(has_any(bits, layout::material_oriented));
    if (oriented)
      orientation = orientation_at(scene, SurfacePoint(point),
                                   surface.layered ? surface.lobes.anisotropy_degrees : 0.0f);
    normal = orientation.normal;
    Vec3 up = normal;
    if (surface.layered)
      up = select(has_any(bits, layout::material_reflects), reflecting_normal(up, wo, point.normal), up);
    basis = oriented ? Basis(up, across(up, orientation.stretch)) : Basis(up);
    if (any_collides_) phase_ = phase_in(scene, frame.fog, path.media.top());
    if (!surface.layered) return;

    boundary = boundary_at(scene, point, surface, path.media);
    const Mask diffused = has_any(path.state, path_diffused);
    if (frame.shadows_cross_glass) crossed = (surface.lobes.transmission > 0.0f) & !is_lens(point, bits);
    // Caustics that are blurred, or that shadow rays bring, are white.
    disperses =
        boundary.disperses() & (!boundary.faceless) & (frame.shadows_cross_glass ? !diffused : all_lanes());
    Float shift = 0.0f;
    if (any(disperses)) {
      const Wavelength wavelength(to_unit(path.sampler.pair(draw_wavelength).x));
      shift = select(disperses, wavelength.shift, 0.0f);
      tint_ = select(disperses & has_none(path.state, path_dispersed), wavelength.weight, tint_);
    }
    const Vec3 local = basis.to_local(wo);
    const Vec3 coat_normal =
        oriented ? basis.to_local(reflecting_normal(orientation.coat_normal, wo, point.normal))
                 : Vec3{0.0f, 0.0f, 1.0f};
    bsdf.layer(*scene.albedo, {{local.x, local.y, max(local.z, 1e-5f)},
                               coat_normal,
                               boundary.eta(shift),
                               max(select(diffused & !crossed, frame.caustic_alpha, 0.0f), mirror_alpha),
                               select(path.bounces() == 0, first_reflection_chance, 0.0f)});
  }

  [[nodiscard]] VOXLUME_KERNEL Mask faceless() const {
    return surface.layered ? boundary.faceless : no_lanes();
  }

  /// Whether light from behind counts.
  [[nodiscard]] VOXLUME_KERNEL Mask all_round() const { return bsdf.transmits() | collides_; }

  /// A path takes the weight of its wavelength where it first goes `through` glass that disperses.
  [[nodiscard]] VOXLUME_KERNEL Vec3 tinted(Vec3 throughput, Mask through) const {
    return surface.layered ? select(through, throughput * tint_, throughput) : throughput;
  }

  /// The media that a ray starts in, on this side of the surface or `through` it.
  [[nodiscard]] VOXLUME_KERNEL Media media(const Path& path, Mask through) const {
    return surface.layered ? select(through, boundary.beyond, path.media) : path.media;
  }

  [[nodiscard]] VOXLUME_KERNEL BsdfValue eval(Vec3 wi) const {
    const BsdfValue value = bsdf.eval(wi);
    if (!any_collides_) return value;
    return select(collides_, BsdfValue{phase_.albedo * phase_.pdf(wi), phase_.pdf(wi)}, value);
  }

  [[nodiscard]] VOXLUME_KERNEL BsdfSample sample(Vec2 u, Float u_lobe) const {
    BsdfSample sample = bsdf.sample(u, u_lobe);
    if (!any_collides_) return sample;
    sample.wi = select(collides_, phase_.sample(u), sample.wi);
    sample.weight = select(collides_, phase_.albedo, sample.weight);
    sample.pdf = select(collides_, phase_.pdf(sample.wi), sample.pdf);
    return sample;
  }

  Surface surface;
  Bsdf bsdf;
  Vec3 normal;  ///< With its map.
  Basis basis;
  Boundary boundary;          ///< Of a layered surface.
  Mask crossed = no_lanes();  ///< It is glass that shadow rays cross.
  Mask disperses = no_lanes();

 private:
  /// Only a pixel's first choices are stratified well enough that this costs the other lobes little.
  static constexpr float first_reflection_chance = 0.25f;

  Mask collides_;
  bool any_collides_;
  Phase phase_;
  Vec3 tint_ = splat(1.0f);
};

}  // namespace voxlume::VOXLUME_TARGET
