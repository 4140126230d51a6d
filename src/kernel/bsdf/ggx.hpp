/// The GGX distribution of microfacet normals about +Z (Walter et al. 2007).
#pragma once

#include "kernel/warp.hpp"

namespace voxlume::VOXLUME_TARGET {

/// A mirror is a very narrow lobe rather than a case of its own.
inline constexpr float mirror_alpha = 1e-4f;

struct Ggx {
  Float alpha_x, alpha_y;

  /// Written in the slopes of `h`, which keeps its digits when alpha is tiny.
  [[nodiscard]] VOXLUME_KERNEL Float distribution(Vec3 h) const {
    const Float area = alpha_x * alpha_y;
    return inv_pi * area *
           square(area / (square(h.x * alpha_y) + square(h.y * alpha_x) + square(h.z * area)));
  }

  /// Smith's masking G1, over the cosine of `w`.
  [[nodiscard]] VOXLUME_KERNEL Float visibility(Vec3 w) const {
    return 2.0f / (abs(w.z) + length(stretched(w)));
  }

  /// A normal that `wo` sees (Dupuy and Benyoub 2023). Its pdf is distribution * visibility * dot(wo, h).
  [[nodiscard]] VOXLUME_KERNEL Vec3 sample_normal(Vec3 wo, Vec2 u) const {
    const Vec3 view = normalize(stretched(wo)), h = sample_cone(u, 1.0f + view.z) + view;
    return normalize(stretched({h.x, h.y, max(h.z, 1e-12f)}));
  }

  [[nodiscard]] VOXLUME_KERNEL Vec3 stretched(Vec3 w) const { return {w.x * alpha_x, w.y * alpha_y, w.z}; }
};

/// As glTF has it, anisotropy widens the lobe along x.
VOXLUME_KERNEL Ggx make_ggx(Float alpha, Float anisotropy) {
  return {mix(alpha, 1.0f, square(anisotropy)), alpha};
}

}  // namespace voxlume::VOXLUME_TARGET
