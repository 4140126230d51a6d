/// What is traced without a tree.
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

/// A few spheres are quicker to try one by one, on a packet of rays, than to find in a tree.
template <Query query>
VOXLUME_KERNEL void hit_loose_spheres(const layout::Scene& scene, const Ray& ray, Hit& hit) {
  for (int i = 0; i < scene.loose_spheres; ++i) {
    const Float t =
        intersect_sphere(ray.origin, ray.direction, splat(scene.spheres[i].center), scene.spheres[i].radius);
    keep_nearer<query>(hit, is_within(t, hit.t), {t, 0, i | layout::hit_sphere_flag});
  }
}

}  // namespace voxlume::VOXLUME_TARGET
