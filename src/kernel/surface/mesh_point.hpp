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

/// Of any vector but zero.
VOXLUME_KERNEL Int pack_normal(Vec3 n) {
  const Vec3 on = n * (32767.0f / (abs(n.x) + abs(n.y) + abs(n.z)));
  const Float fold = max(-on.z, 0.0f);
  const auto half = [&](Float v) VOXLUME_LAMBDA { return floor_to_int(v + times_sign(fold, v) + 0.5f); };
  return half(on.x) << 16 | (half(on.y) & 0xffff);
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
  point.tangent = to_world.vector(point.tangent);
  point.bitangent = to_world.vector(point.bitangent);
  point.paint.place.footprint = point.paint.place.footprint * length(local.direction);
  point.margin = to_world.magnitude(reach) * rounding_margin;
  point.material = select(instanced, instance[&I::material], point.material);
  point.bits = select(instance[&I::in_lamps] == 0, point.bits & ~point_in_lamps, point.bits);
  return point;
}

/// Gives a point what a triangle with these edges has in its other tables.
VOXLUME_KERNEL void decorate(SurfacePoint& point, const layout::Scene& scene,
                             const Record<layout::Triangle>& triangle, Vec3 first_edge, Vec3 second_edge,
                             Vec2 weights) {
  using P = layout::VertexPaint;
  using D = layout::VertexDetail;
  const Int bits = triangle[&layout::Triangle::bits];
  const Mask painted = has_any(bits, layout::triangle_painted);
  const Corners<P> corners(scene.paint, triangle, painted);
  point.paint = paint_from(scene, triangle, corners, weights);
  const Vec2 du = corners.change(&P::u), dv = corners.change(&P::v);
  const Float uv_area = du.x * dv.y - du.y * dv.x, area = dot(cross(first_edge, second_edge), point.normal);
  point.paint.place.footprint = select(painted, sqrt(abs(uv_area) / max(area, 1e-30f)), 0.0f);

  const Mask oriented = has_any(bits, layout::triangle_oriented);
  if (!any(oriented)) return;
  const Float sign = select(oriented, times_sign(1.0f, uv_area), 0.0f);
  point.tangent = (first_edge * dv.y - second_edge * dv.x) * sign;
  point.bitangent = (first_edge * du.y - second_edge * du.x) * sign;
  if (const Mask given = has_any(bits, layout::triangle_tangents); any(given)) {
    const Corners<D> details(scene.details, triangle, given);
    const Vec3 tangent = details.blend(
        weights, [](const Record<D>& d) VOXLUME_LAMBDA { return unpack_normal(d[&D::tangent]); });
    point.tangent = select(given, tangent, point.tangent);
    point.bitangent =
        select(given, cross(point.shading_normal, tangent) * details.a[&D::handedness], point.bitangent);
  }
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

    const Vec3 reach = max(max(abs(a), abs(b)), abs(c)), across = precise_cross(b - a, c - a),
               normal = normalize_any(across);
    // A point on an edge lies in the next face's plane too, and a ray from there could start beyond it.
    const Float inset = min(0.5f * rounding_margin * max_component(reach) *
                                max_component(abs(b - a) + abs(c - a)) / dot(across, normal),
                            0.25f);
    const Float u = clamp(weights.x, inset, 1.0f - 2.0f * inset),
                v = clamp(weights.y, inset, 1.0f - inset - u);
    SurfacePoint point =
        plain_point(a + (b - a) * u + (c - a) * v, normal, triangle[&T::bits] & layout::triangle_material);
    // Only rounding along the normal matters, so a level floor may be of any size.
    point.margin = dot(abs(normal) + splat(0x1p-12f), reach) * rounding_margin;

    const Mask smooth = (first[&V::normal] != layout::no_normal) & (second[&V::normal] != layout::no_normal) &
                        (third[&V::normal] != layout::no_normal);
    if (any(smooth & active)) {
      const Vec3 blend = unpack_normal(first[&V::normal]) * (1.0f - weights.x - weights.y) +
                         unpack_normal(second[&V::normal]) * weights.x +
                         unpack_normal(third[&V::normal]) * weights.y;
      point.shading_normal = select(smooth & (length_squared(blend) > 1e-6f), normalize(blend), point.normal);
      const Mask even = (first[&V::normal] == second[&V::normal]) & (first[&V::normal] == third[&V::normal]);
      point.bits = point.bits | select(smooth & !even, point_curved, 0);
    }
    if (any(has_any(triangle[&T::bits], layout::triangle_painted)))
      decorate(point, scene, triangle, b - a, c - a, weights);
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
    const Vec2 uv{0.5f + atan2(n.x, n.z) * (0.5f * inv_pi), atan2(safe_sqrt(1.0f - n.y * n.y), n.y) * inv_pi};
    point.paint.place = {uv, uv, 0.25f / sphere[&S::radius]};
    point.bits = point.bits | point_curved;
    point.tangent = {n.z, 0.0f, -n.x};
    point.bitangent = cross(n, point.tangent);
    return point;
  });
}

}  // namespace voxlume::VOXLUME_TARGET
