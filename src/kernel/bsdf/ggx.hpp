/// The GGX distribution of microfacet normals about +Z (Walter et al. 2007).
#pragma once

#include "kernel/warp.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Written in the slopes of `h`, which keeps its digits when `alpha` is tiny.
VOXLUME_KERNEL Float ggx_distribution(Vec3 h, Float alpha) {
  return inv_pi * square(alpha / (h.x * h.x + h.y * h.y + square(alpha * h.z)));
}

/// Smith's masking G1, over the cosine of `w`.
VOXLUME_KERNEL Float ggx_visibility(Vec3 w, Float alpha) {
  return 2.0f / (abs(w.z) + sqrt(square(alpha) * (w.x * w.x + w.y * w.y) + w.z * w.z));
}

/// A normal that `wo` sees (Dupuy and Benyoub 2023). Its pdf is distribution * visibility * dot(wo, h).
VOXLUME_KERNEL Vec3 sample_ggx_normal(Vec3 wo, Float alpha, Vec2 u) {
  const Vec3 view = normalize({wo.x * alpha, wo.y * alpha, wo.z});
  const Vec3 h = sample_cone(u, 1.0f + view.z) + view;
  return normalize({h.x * alpha, h.y * alpha, max(h.z, 1e-12f)});
}

}  // namespace voxlume::VOXLUME_TARGET
