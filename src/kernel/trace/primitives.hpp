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
  [[nodiscard]] VOXLUME_KERNEL Vec3 undo(Vec3 v) const {
    return select(x_largest, {v.z, v.x, v.y}, select(y_largest, {v.y, v.z, v.x}, v));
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

/// The watertight test of Woop, Benthin and Wald (2013), on corners that are projected along the ray so that
/// it is at (0, 0). Two triangles compute the same number for the edge that they share, and zero counts for
/// both, so no ray passes between them.
class EdgeTest {
 public:
  VOXLUME_KERNEL EdgeTest(Vec2 a, Vec2 b, Vec2 c) : weights_{edge(b, c), edge(c, a), edge(a, b)} {}

  /// Whether the ray's line passes through the triangle.
  [[nodiscard]] VOXLUME_KERNEL Mask crosses() const {
    return (min_component(weights_) >= 0.0f) | (max_component(weights_) <= 0.0f);
  }

  /// The weights of the second and third corners.
  [[nodiscard]] VOXLUME_KERNEL Vec2 barycentrics() const {
    const Float inverse = 1.0f / (weights_.x + weights_.y + weights_.z);
    return {weights_.y * inverse, weights_.z * inverse};
  }

 private:
  VOXLUME_KERNEL static Float edge(Vec2 p, Vec2 q) {
    return rounded_product(p.x, q.y) - rounded_product(p.y, q.x);
  }

  Vec3 weights_;
};

/// For corners that are in the ray's turned axes.
class TriangleTest : public EdgeTest {
 public:
  VOXLUME_KERNEL TriangleTest(const ShearedRay& ray, Vec3 a, Vec3 b, Vec3 c)
      : EdgeTest(project(ray, a), project(ray, b), project(ray, c)), ray_(ray), a_(a), b_(b), c_(c) {}

  [[nodiscard]] VOXLUME_KERNEL Float t() const {
    return intersect_plane(precise_cross(b_ - a_, c_ - a_), a_ - ray_.origin,
                           {-ray_.shear.x, -ray_.shear.y, 1.0f}) *
           ray_.shear.z;
  }

 private:
  VOXLUME_KERNEL static Vec2 project(const ShearedRay& ray, Vec3 corner) {
    const Vec3 p = corner - ray.origin;
    return {mul_add(ray.shear.x, p.z, p.x), mul_add(ray.shear.y, p.z, p.y)};
  }

  ShearedRay ray_;
  Vec3 a_, b_, c_;
};

/// The same projection as two rows of a matrix, which is quicker where each lane turns the axes its own way.
class Projection {
 public:
  VOXLUME_KERNEL Projection(const AxisTurn& turn, const ShearedRay& ray)
      : x_(turn.undo({1.0f, 0.0f, ray.shear.x})),
        y_(turn.undo({0.0f, 1.0f, ray.shear.y})),
        shift_{-(ray.origin.x + ray.shear.x * ray.origin.z), -(ray.origin.y + ray.shear.y * ray.origin.z)} {}

  VOXLUME_KERNEL Vec2 operator()(Vec3 p) const {
    return {mul_add(p.x, x_.x, mul_add(p.y, x_.y, mul_add(p.z, x_.z, shift_.x))),
            mul_add(p.x, y_.x, mul_add(p.y, y_.y, mul_add(p.z, y_.z, shift_.y)))};
  }

 private:
  Vec3 x_, y_;
  Vec2 shift_;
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
