/// This target's shape of BVH: a node has as many children, and a leaf as many primitives, as there are
/// lanes.
#pragma once

#include "kernel/trace/ray.hpp"
#include "layout/bvh.hpp"
#include "layout/scene.hpp"

namespace voxlume::VOXLUME_TARGET {

inline constexpr int bvh_arity = lane_count < 4 ? 4 : lane_count;

using Node = layout::Node<bvh_arity>;
using TriangleLeaf = layout::TriangleLeaf<bvh_arity>;
using SphereLeaf = layout::SphereLeaf<bvh_arity>;

template <class T>
VOXLUME_KERNEL const T& follow(const std::byte* bvh, std::int32_t link) {
  return *reinterpret_cast<const T*>(bvh + std::size_t{static_cast<std::uint32_t>(link) & ~7u} * 8);
}

VOXLUME_KERNEL Ray transformed(const Affine& map, const Ray& ray) {
  return {map.point(ray.origin), map.vector(ray.direction), ray.t_max};
}

}  // namespace voxlume::VOXLUME_TARGET
