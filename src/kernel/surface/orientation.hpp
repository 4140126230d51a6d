/// The normals and the tangent that a surface is shaded with.
#pragma once

#include "kernel/surface/point.hpp"

namespace voxlume::VOXLUME_TARGET {

struct Orientation {
  Vec3 normal, coat_normal;
  Vec3 stretch;  ///< The direction of anisotropy, roughly across the normal.
};

/// `tangent` made perpendicular to `normal` and of unit length, or any such vector if it gives none.
VOXLUME_KERNEL Vec3 across(Vec3 normal, Vec3 tangent) {
  const Vec3 scaled = tangent / max_component(abs(tangent)), flat = scaled - normal * dot(scaled, normal);
  return select(length_squared(flat) > 1e-6f, normalize(flat), Basis(normal).x);
}

/// `normal`, bent just enough that the mirror image of `wo` clears the surface.
VOXLUME_KERNEL Vec3 reflecting_normal(Vec3 normal, Vec3 wo, Vec3 geometric) {
  const Vec3 mirrored = reflect(wo, normal);
  const Float shortfall = min(0.5f * dot(wo, geometric), 0.02f) - dot(mirrored, geometric);
  return select(shortfall > 0.0f, normalize(wo + normalize(mirrored + geometric * shortfall)), normal);
}

/// Applies normal maps, and turns the direction of anisotropy.
VOXLUME_RARE Orientation orientation_at(const layout::Scene& scene, const SurfacePoint& point,
                                        Float degrees) {
  using D = layout::Material::Directions;
  const auto maps = gather(scene.materials, point.material, &layout::Material::directions);
  Basis frame(point.shading_normal, across(point.shading_normal, point.tangent));
  frame.y = select(dot(frame.y, point.bitangent) < 0.0f, -frame.y, frame.y);
  const auto mapped = [&](Int texture, Vec3 plain) VOXLUME_LAMBDA {
    return any(texture != 0)
               ? select(texture != 0, sample_texture(scene, texture, point.paint.place).direction(), plain)
               : plain;
  };
  const auto normal = [&](Int texture) VOXLUME_LAMBDA {
    const Vec3 n = mapped(texture, {0.0f, 0.0f, 1.0f});
    return normalize(frame.to_world({n.x, n.y, max(n.z, 1.0f)}));
  };
  const Vec3 d = mapped(maps[&D::anisotropy], {1.0f, 0.0f, 0.0f});
  const auto [sine, cosine] = sincos_turns(degrees * (1.0f / 360));
  return {normal(maps[&D::normal]), normal(maps[&D::coat_normal]),
          frame.to_world({d.x * cosine - d.y * sine, d.x * sine + d.y * cosine, 0.0f})};
}

}  // namespace voxlume::VOXLUME_TARGET
