#pragma once

#include "kernel/sampler.hpp"
#include "kernel/surface/paint.hpp"
#include "kernel/trace/primitives.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Whether the triangles `id` are there where the rays cross them. Partial coverage is decided by a hash of
/// the ray and the triangle, so every order of traversal gives the same answer.
VOXLUME_KERNEL Mask is_covered(const layout::Scene& scene, const ShearedRay& ray, Int id, Vec2 weights) {
  const auto triangle = gather(scene.triangles, id);
  const Float coverage = coverage_at(scene, triangle[&layout::Triangle::bits] & layout::triangle_material,
                                     paint_at(scene, triangle, weights));
  if (scene.has_veils) return coverage > 0.0f;
  const Int place =
      hash(bits_of(ray.origin.x) + hash(bits_of(ray.origin.y) + hash(bits_of(ray.origin.z) + id)));
  return to_unit(hash(bits_of(ray.shear.x) + hash(bits_of(ray.shear.y) + place))) < coverage;
}

}  // namespace voxlume::VOXLUME_TARGET
