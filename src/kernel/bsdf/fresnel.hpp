#pragma once

#include "lanes/vector.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Matched indices would refract into a single direction, which has no density.
inline constexpr float least_eta = 1.002f, greatest_eta = 5;

/// The cosine of the refracted ray; 0 under total internal reflection.
VOXLUME_KERNEL Float refracted_cosine(Float cosine, Float eta) {
  return safe_sqrt(1.0f - (1.0f - cosine * cosine) / (eta * eta));
}

VOXLUME_KERNEL Vec3 refract(Vec3 w, Vec3 normal, Float eta) {
  const Float cosine = dot(w, normal);
  return normal * (cosine / eta - refracted_cosine(cosine, eta)) - w / eta;
}

/// The reflectance of a dielectric for unpolarised light.
VOXLUME_KERNEL Float fresnel_dielectric(Float cosine, Float eta) {
  const Float c = max(cosine, 1e-6f), t = refracted_cosine(c, eta);
  return 0.5f * (square((c - eta * t) / (c + eta * t)) + square((eta * c - t) / (eta * c + t)));
}

VOXLUME_KERNEL Float fresnel_head_on(Float eta) { return square((eta - 1.0f) / (eta + 1.0f)); }

/// Of a sheet, with all the reflections between its faces, given that of one.
VOXLUME_KERNEL Float fresnel_sheet(Float face) { return 2.0f * face / (1.0f + face); }

template <class Value>
VOXLUME_KERNEL Value fresnel_schlick(Float cosine, Value head_on, Value white) {
  const Float away = saturate(1.0f - cosine);
  return mix(head_on, white, square(square(away)) * away);
}

/// The reflectance of a metal of index eta + i k, for unpolarised light.
VOXLUME_KERNEL Float fresnel_conductor(Float cosine, Float eta, Float k) {
  const Float cos2 = square(cosine), sin2 = 1.0f - cos2, real = square(eta) - square(k) - sin2;
  const Float modulus = sqrt(square(real) + square(2.0f * eta * k));
  const Float cross_term = cosine * safe_sqrt(2.0f * (modulus + real));
  const Float s = modulus + cos2, p = modulus * cos2 + square(sin2);
  return (s - cross_term) * p / max((s + cross_term) * (p + cross_term * sin2), 1e-30f);
}

VOXLUME_KERNEL Vec3 fresnel_conductor(Float cosine, Vec3 eta, Vec3 k) {
  return {fresnel_conductor(cosine, eta.x, k.x), fresnel_conductor(cosine, eta.y, k.y),
          fresnel_conductor(cosine, eta.z, k.z)};
}

}  // namespace voxlume::VOXLUME_TARGET
