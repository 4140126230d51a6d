#pragma once

#include "lanes/vector.hpp"

namespace voxlume::VOXLUME_TARGET {

/// The cosine of the refracted ray; 0 under total internal reflection.
VOXLUME_KERNEL Float refracted_cosine(Float cosine, Float eta) {
  return safe_sqrt(1.0f - (1.0f - cosine * cosine) / (eta * eta));
}

/// The reflectance of a dielectric for unpolarised light.
VOXLUME_KERNEL Float fresnel_dielectric(Float cosine, Float eta) {
  const Float c = max(cosine, 1e-6f), t = refracted_cosine(c, eta);
  return 0.5f * (square((c - eta * t) / (c + eta * t)) + square((eta * c - t) / (eta * c + t)));
}

/// Its cosine-weighted mean, for `eta` from 1 up (Kulla and Conty 2017).
VOXLUME_KERNEL Float mean_fresnel_dielectric(Float eta) { return (eta - 1.0f) / (4.08567f + 1.00071f * eta); }

VOXLUME_KERNEL Vec3 fresnel_schlick(Float cosine, Vec3 at_normal) {
  const Float away = saturate(1.0f - cosine);
  return mix(at_normal, splat(1.0f), square(square(away)) * away);
}

}  // namespace voxlume::VOXLUME_TARGET
