#pragma once

#include "kernel/tables.hpp"
#include "layout/rays.hpp"

namespace voxlume::VOXLUME_TARGET {

using layout::far_away;
using layout::Query;

/// Reaches `origin + t * direction` for t in [0, t_max). A lane with a negative `t_max` is idle.
struct Ray {
  Vec3 origin, direction;
  Float t_max;

  [[nodiscard]] VOXLUME_KERNEL Vec3 at(Float t) const { return origin + direction * t; }
};

VOXLUME_KERNEL Ray transformed(const Affine& map, const Ray& ray) {
  return {map.point(ray.origin), map.vector(ray.direction), ray.t_max};
}

/// See `layout/rays.hpp`. A ray that hit nothing has its `t_max` for `t`.
struct Hit {
  Float t;
  Int source, primitive;
};

/// Takes `found` in the lanes that `met` it. For `Query::any` they then fall idle.
template <Query query>
VOXLUME_KERNEL void keep_nearer(Hit& hit, Mask met, const Hit& found) {
  hit.t = select(met, query == Query::any ? -1.0f : found.t, hit.t);
  hit.source = select(met, found.source, hit.source);
  if (query == Query::closest) hit.primitive = select(met, found.primitive, hit.primitive);
}

/// The most packets in one query.
inline constexpr int max_packets = 1024 / lane_count;

/// 1 / d, finite and with the sign of `d` even at zero.
VOXLUME_KERNEL Vec3 safe_inverse(Vec3 d) {
  const Vec3 size = max(abs(d), splat(1e-20f));
  return times_sign({1.0f / size.x, 1.0f / size.y, 1.0f / size.z}, d);
}

/// Distances to the far side of a box are stretched by this, so that rounding never loses the box (Ize 2013).
inline constexpr float box_slack = 1 + 0x1p-21f;

/// Whether the ray meets the box before `t_max`.
VOXLUME_KERNEL Mask hits_box(Vec3 origin, Vec3 inverse, Float t_max, Vec3 lower, Vec3 upper) {
  const Vec3 a = (lower - origin) * inverse, b = (upper - origin) * inverse;
  return max(max_component(min(a, b)), 0.0f) <= min(min_component(max(a, b)), t_max) * box_slack;
}

}  // namespace voxlume::VOXLUME_TARGET
