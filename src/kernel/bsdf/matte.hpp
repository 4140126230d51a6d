/// The wide lobes, which are sampled by the cosine.
#pragma once

#include "lanes/vector.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Fujii's form of Oren and Nayar's model, as a factor on Lambert's. It is divided by its albedo, so that it
/// loses nothing; the fit of that is from Portsmouth, Kutz and Hill (2024).
VOXLUME_KERNEL Float rough_diffuse(Vec3 wo, Vec3 wi, Float roughness) {
  const Float s = wo.x * wi.x + wo.y * wi.y;
  const Float excess =
      polynomial(1.0f - wo.z, 0.0f, 0.0571085289f, 0.491881867f, -0.332181442f, 0.0714429953f);
  return (1.0f + roughness * select(s > 0.0f, s / max(wo.z, wi.z), s)) / (1.0f + roughness * excess);
}

/// A smoother sheen is a rim too thin to sample.
inline constexpr float smoothest_sheen = 0.2f;

/// Estevez and Kulla's distribution (2017) with Ashikhmin's visibility, as a factor on Lambert's model.
VOXLUME_KERNEL Float sheen_lobe(Vec3 wo, Vec3 wi, Float roughness) {
  const Vec3 h = wo + wi;
  const Float exponent = 1.0f / square(roughness), sine_squared = (h.x * h.x + h.y * h.y) / length_squared(h);
  return (2.0f + exponent) * pow(sine_squared, 0.5f * exponent) / (8.0f * (wo.z + wi.z - wo.z * wi.z));
}

}  // namespace voxlume::VOXLUME_TARGET
