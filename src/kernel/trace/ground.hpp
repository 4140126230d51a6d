#pragma once

#include "kernel/trace/primitives.hpp"
#include "layout/scene.hpp"

namespace voxlume::VOXLUME_TARGET {

/// The hit that traversal starts from: the ground, or nothing.
template <Query query>
VOXLUME_KERNEL Hit hit_ground(const layout::Scene& scene, const Ray& ray) {
  Hit hit{ray.t_max, layout::hit_nothing, 0};
  if (!scene.has_ground) return hit;
  const Float t = (scene.ground_height - ray.origin.y) / ray.direction.y;
  keep_nearer<query>(hit, is_within(t, ray.t_max), {t, layout::hit_ground, 0});
  return hit;
}

}  // namespace voxlume::VOXLUME_TARGET
