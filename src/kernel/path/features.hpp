/// What the passes other than light show of the first thing that the camera sees.
#pragma once

#include "kernel/path/scatterer.hpp"

namespace voxlume::VOXLUME_TARGET {

/// What it reflects head on.
VOXLUME_KERNEL Vec3 albedo_of(const Surface& surface) {
  if (!surface.layered) return surface.color;
  const auto& lobes = surface.lobes;
  const Float indexed = select(max_component(lobes.metal_k) > 0.0f, saturate(lobes.metallic), 0.0f);
  return mix(surface.color, surface.color * fresnel_conductor(1.0f, lobes.metal_eta, lobes.metal_k), indexed);
}

VOXLUME_KERNEL Deposit feature_at(const layout::Scene& scene, const layout::Frame& frame, const Hit& hit,
                                  const SurfacePoint& point, Int material_bits, const Scatterer& scatterer) {
  if (frame.pass == layout::Pass::normal) return {scatterer.normal, 0.0f};
  if (frame.pass == layout::Pass::albedo) {
    Vec3 albedo = albedo_of(scatterer.surface);
    if (any(has_any(material_bits, layout::material_emits))) {
      const Vec3 glow =
          emission_of(scene, point.material, material_bits, point.paint, has_any(point.bits, point_behind))
              .radiance;
      albedo = min(albedo + glow / max(max_component(glow), 1.0f), splat(1.0f));
    }
    return {albedo, 0.0f};
  }
  const Vec3 sight = point.position - splat(frame.camera.eye), axis = splat(frame.camera.depth_axis);
  const Float depth = select(length_squared(axis) > 0.0f, dot(sight, axis), length(sight));
  return {{depth, to_float(hit.source), to_float(hit.primitive >> 16)}, to_float(hit.primitive & 0xffff)};
}

}  // namespace voxlume::VOXLUME_TARGET
