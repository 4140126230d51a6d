/// Points on triangles and spheres. Normals point to the front.
#pragma once

#include "kernel/surface/point.hpp"
#include "kernel/trace/primitives.hpp"
#include "kernel/trace/ray.hpp"

namespace voxlume::VOXLUME_TARGET {

VOXLUME_KERNEL Vec3 unpack_normal(Int bits) {
  const Float x = to_float(bits >> 16), y = to_float(bits << 16 >> 16), z = 32767.0f - abs(x) - abs(y);
  const Float fold = max(-z, 0.0f);
  return normalize({x - times_sign(fold, x), y - times_sign(fold, y), z});
}

/// Calls `local_point` with each ray in its instance's space, and brings the result back to the world.
template <class LocalPoint>
VOXLUME_KERNEL SurfacePoint through_instance(const layout::Scene& scene, const Ray& ray, const Hit& hit,
                                             Mask active, LocalPoint local_point) {
  using I = layout::Instance;
  const Mask instanced = active & (hit.source > 0);
  const Int index = select(instanced, hit.source, 0);
  Ray local = ray;
  if (any(instanced)) local = transformed(gather(scene.instances, index)[&I::to_local], ray);
  SurfacePoint point = local_point(local);
  if (!any(instanced)) return point;

  const auto instance = gather(scene.instances, index);
  const Affine to_local = instance[&I::to_local], to_world = instance[&I::to_world];
  const Float reach = max(point.margin / rounding_margin, max_component(abs(point.position)));
  point.position = to_world.point(point.position);
  point.normal = normalize_any(to_local.normal_back(point.normal));
  point.shading_normal = normalize_any(to_local.normal_back(point.shading_normal));
  point.margin = to_world.magnitude(reach) * rounding_margin;
  point.material = select(instanced, instance[&I::material], point.material);
  point.bits = select(instanced, 0, point.bits);
  return point;
}

VOXLUME_KERNEL SurfacePoint triangle_point(const layout::Scene& scene, const Ray& world_ray, const Hit& hit,
                                           Mask active) {
  return through_instance(scene, world_ray, hit, active, [&](const Ray& ray) VOXLUME_LAMBDA {
    using T = layout::Triangle;
    using V = layout::Vertex;
    const auto triangle = gather(scene.triangles, select(active, hit.primitive, 0));
    const auto first = gather(scene.vertices, triangle[&T::a]),
               second = gather(scene.vertices, triangle[&T::b]),
               third = gather(scene.vertices, triangle[&T::c]);
    const Vec3 a = first[&V::position], b = second[&V::position], c = third[&V::position];
    const AxisTurn turn(ray.direction);
    const Vec2 w =
        TriangleTest(shear_ray(turn, ray.origin, ray.direction), turn(a), turn(b), turn(c)).barycentrics();
    const Vec2 weights{saturate(w.x), saturate(w.y)};

    SurfacePoint point =
        plain_point(a + (b - a) * weights.x + (c - a) * weights.y, normalize_any(precise_cross(b - a, c - a)),
                    triangle[&T::bits] & layout::triangle_material);
    // Only rounding along the normal matters, so a level floor may be of any size.
    point.margin =
        dot(abs(point.normal) + splat(0x1p-12f), max(max(abs(a), abs(b)), abs(c))) * rounding_margin;
    point.paint = paint_at(scene, triangle, weights);
    const Mask smooth = (first[&V::normal] != layout::no_normal) & (second[&V::normal] != layout::no_normal) &
                        (third[&V::normal] != layout::no_normal);
    if (any(smooth & active)) {
      const Vec3 blend = unpack_normal(first[&V::normal]) * (1.0f - weights.x - weights.y) +
                         unpack_normal(second[&V::normal]) * weights.x +
                         unpack_normal(third[&V::normal]) * weights.y;
      point.shading_normal = select(smooth & (length_squared(blend) > 1e-6f), normalize(blend), point.normal);
    }
    return point;
  });
}

VOXLUME_KERNEL SurfacePoint sphere_point(const layout::Scene& scene, const Ray& world_ray, const Hit& hit,
                                         Mask active) {
  return through_instance(scene, world_ray, hit, active, [&](const Ray& ray) VOXLUME_LAMBDA {
    using S = layout::Sphere;
    const auto sphere = gather(scene.spheres, select(active, hit.primitive ^ layout::hit_sphere_flag, 0));
    const Vec3 center = sphere[&S::center], n = normalize_any(ray.at(hit.t) - center);
    SurfacePoint point = plain_point(center + n * sphere[&S::radius], n, sphere[&S::material]);
    point.margin = (max_component(abs(center)) + sphere[&S::radius]) * rounding_margin;
    point.paint.uv = {0.5f + atan2(n.x, n.z) * (0.5f * inv_pi),
                      atan2(safe_sqrt(1.0f - n.y * n.y), n.y) * inv_pi};
    return point;
  });
}

}  // namespace voxlume::VOXLUME_TARGET
