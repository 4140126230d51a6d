#pragma once

#include "kernel/surface/mesh_point.hpp"
#include "kernel/surface/voxel_point.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Where the active lanes' rays hit. Its normals face the ray.
VOXLUME_KERNEL SurfacePoint point_at(const layout::Scene& scene, const Ray& ray, const Hit& hit,
                                     Mask active) {
  const Vec3 up{0.0f, 1.0f, 0.0f};
  SurfacePoint point = plain_point({ray.at(hit.t).x, scene.ground_height, ray.at(hit.t).z}, up, 0);
  point.margin = abs(Float(scene.ground_height)) * rounding_margin + 1e-20f;
  point.paint.tint = splat(scene.ground_color);

  const Mask on_voxel = active & (hit.source < layout::hit_ground), in_bvh = active & (hit.source >= 0);
  const Mask on_sphere = in_bvh & has_any(hit.primitive, layout::hit_sphere_flag),
             on_triangle = in_bvh & !on_sphere;
  if (any(on_triangle)) point = select(on_triangle, triangle_point(scene, ray, hit, on_triangle), point);
  if (any(on_sphere)) point = select(on_sphere, sphere_point(scene, ray, hit, on_sphere), point);
  if (any(on_voxel)) point = select(on_voxel, voxel_point(scene, ray, hit, on_voxel), point);

  const Mask behind = dot(point.normal, ray.direction) > 0.0f;
  point.bits = point.bits | select(behind, point_behind, 0);
  point.normal = select(behind, -point.normal, point.normal);
  const Vec3 side = splat(dot(point.shading_normal, point.normal));
  point.shading_normal = times_sign(point.shading_normal, side);
  point.tangent = times_sign(point.tangent, side);
  point.bitangent = times_sign(point.bitangent, side);
  return point;
}

}  // namespace voxlume::VOXLUME_TARGET
