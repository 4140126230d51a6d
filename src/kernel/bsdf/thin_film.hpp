/// Interference in a thin film (Belcour and Barla 2017), without polarisation, as glTF defines it.
#pragma once

#include "kernel/bsdf/fresnel.hpp"

namespace voxlume::VOXLUME_TARGET {

/// The Fourier transform of the eye's response at an optical path in micrometres, from the paper's Gaussians.
VOXLUME_KERNEL Vec3 film_fringes(Float path) {
  const auto gaussian = [&](float area, float waves, float variance) VOXLUME_LAMBDA {
    return area * sincos_turns(waves * path).cosine * exp(-variance * square(path));
  };
  const Vec3 xyz{gaussian(0.84659f, 1.6810f, 0.17085f) + gaussian(0.15387f, 2.2399f, 0.17877f),
                 gaussian(1.00022f, 1.7953f, 0.36733f), gaussian(1.00112f, 2.2084f, 0.26104f)};
  // To Rec. 709, scaled so that a flat spectrum is white.
  return {dot(xyz, {3.2404542f, -1.5371385f, -0.4985314f}) / 1.2054f,
          dot(xyz, {-0.9692660f, 1.8760108f, 0.0415560f}) / 0.9483f,
          dot(xyz, {0.0556434f, -0.2040259f, 1.0572252f}) / 0.9100f};
}

class ThinFilm {
 public:
  VOXLUME_KERNEL ThinFilm(Float cosine, Float ior, Float nanometers)
      : ior_(max(ior, 1.0f)),
        inner_cosine_(refracted_cosine(cosine, ior_)),
        outer_(fresnel_dielectric(cosine, ior_)) {
    const Float path = 2e-3f * ior_ * nanometers * inner_cosine_;
    first_ = film_fringes(path);
    second_ = film_fringes(2.0f * path);
  }

  /// The reflectance over a base that, bare and head on, reflects this much.
  [[nodiscard]] VOXLUME_KERNEL Vec3 over(Vec3 base) const {
    return {airy(base.x, first_.x, second_.x), airy(base.y, first_.y, second_.y),
            airy(base.z, first_.z, second_.z)};
  }

 private:
  /// Equation 10, to its second term. Amplitudes have signs in place of phase shifts of half a turn.
  [[nodiscard]] VOXLUME_KERNEL Float airy(Float base, Float first, Float second) const {
    const Float amplitude = sqrt(min(base, 0.9999f)), base_ior = (1.0f + amplitude) / (1.0f - amplitude);
    const Float inner = fresnel_schlick<Float>(inner_cosine_, fresnel_head_on(base_ior / ior_), 1.0f);
    const Float round_trip = min(outer_ * inner, 0.9999f), through = 1.0f - outer_;
    const Float returned = square(through) * inner / (1.0f - round_trip);
    const Float r = times_sign(sqrt(round_trip), ior_ - base_ior);
    return saturate(outer_ + returned + 2.0f * (returned - through) * r * (first + r * second));
  }

  Float ior_, inner_cosine_, outer_;
  Vec3 first_, second_;
};

}  // namespace voxlume::VOXLUME_TARGET
