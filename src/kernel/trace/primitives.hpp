/// Ray and primitive tests. Lanes may hold many rays or many primitives.
#pragma once

#include "kernel/trace/ray.hpp"

namespace voxlume::VOXLUME_TARGET {

/// A turn of the axes that makes a direction's largest component its z.
struct AxisTurn {
  Mask x_largest, y_largest;

  VOXLUME_KERNEL explicit AxisTurn(Vec3 direction) {
    const Vec3 size = abs(direction);
    x_largest = size.x > max(size.y, size.z);
    y_largest = (size.y > size.z) & !x_largest;
  }
  VOXLUME_KERNEL Vec3 operator()(Vec3 v) const {
    return select(x_largest, {v.y, v.z, v.x}, select(y_largest, {v.z, v.x, v.y}, v));
  }
};

/// A ray in turned axes, with the shear that lays it along z.
struct ShearedRay {
  Vec3 origin, shear;
};

VOXLUME_KERNEL ShearedRay shear_ray(const AxisTurn& turn, Vec3 origin, Vec3 direction) {
  const Vec3 d = turn(direction);
  const Float scale = 1.0f / d.z;
  return {turn(origin), {-d.x * scale, -d.y * scale, scale}};
}

/// When a ray crosses the plane with this normal, given the way from its origin to a point of the plane. With
/// a normal from `precise_cross`, its error is that of the corners along the normal, and not of their
/// distance: a ray can then start just above a huge floor or a long sliver. Not finite for a plane seen edge
/// on.
VOXLUME_KERNEL Float intersect_plane(Vec3 normal, Vec3 to_point, Vec3 direction) {
  return dot(normal, to_point) / dot(normal, direction);
}

/// The watertight test of Woop, Benthin and Wald (2013). Two triangles compute the same number for the edge
/// that they share, and zero counts for both, so no ray passes between them.
class TriangleTest {
 public:
  /// The corners are in the ray's turned axes.
  VOXLUME_KERNEL TriangleTest(const ShearedRay& ray, Vec3 a, Vec3 b, Vec3 c)
      : a_(a - ray.origin), b_(b - ray.origin), c_(c - ray.origin), shear_(ray.shear) {
    const Vec2 p = project(a_), q = project(b_), r = project(c_);
    weights_ = {edge(q, r), edge(r, p), edge(p, q)};
  }

  /// Whether the ray's line passes through the triangle.
  [[nodiscard]] VOXLUME_KERNEL Mask crosses() const {
    return (min_component(weights_) >= 0.0f) | (max_component(weights_) <= 0.0f);
  }
  [[nodiscard]] VOXLUME_KERNEL Float t() const {
    return intersect_plane(precise_cross(b_ - a_, c_ - a_), a_, {-shear_.x, -shear_.y, 1.0f}) * shear_.z;
  }
  /// The weights of the second and third corners.
  [[nodiscard]] VOXLUME_KERNEL Vec2 barycentrics() const {
    const Float inverse = 1.0f / total();
    return {weights_.y * inverse, weights_.z * inverse};
  }

 private:
  [[nodiscard]] VOXLUME_KERNEL Vec2 project(Vec3 p) const {
    return {mul_add(shear_.x, p.z, p.x), mul_add(shear_.y, p.z, p.y)};
  }
  VOXLUME_KERNEL static Float edge(Vec2 p, Vec2 q) {
    return rounded_product(p.x, q.y) - rounded_product(p.y, q.x);
  }
  [[nodiscard]] VOXLUME_KERNEL Float total() const { return weights_.x + weights_.y + weights_.z; }

  Vec3 a_, b_, c_, shear_, weights_;
};

/// The first crossing ahead of the origin; negative or NaN if there is none. Measuring from the point
/// nearest the centre keeps small, far spheres exact (Haines et al. 2019).
VOXLUME_KERNEL Float intersect_sphere(Vec3 origin, Vec3 direction, Vec3 center, Float radius) {
  const Vec3 to_center = center - origin;
  const Float inverse = 1.0f / length_squared(direction), middle = dot(to_center, direction) * inverse;
  const Float half_chord = sqrt((square(radius) - length_squared(to_center - direction * middle)) * inverse);
  return select(middle > half_chord, middle - half_chord, middle + half_chord);
}

VOXLUME_KERNEL Mask is_within(Float t, Float t_max) { return (t >= 0.0f) & (t < t_max); }

}  // namespace voxlume::VOXLUME_TARGET
