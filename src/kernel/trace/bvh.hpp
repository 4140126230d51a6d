/// This target's shape of BVH: a node has as many children, and a leaf as many primitives, as there are
/// lanes.
#pragma once

#include "kernel/trace/ray.hpp"
#include "layout/bvh.hpp"
#include "layout/scene.hpp"

namespace voxlume::VOXLUME_TARGET {

using Node = layout::Node<lane_count>;
using TriangleLeaf = layout::TriangleLeaf<lane_count>;
using SphereLeaf = layout::SphereLeaf<lane_count>;

template <class T>
VOXLUME_KERNEL const T& follow(const std::byte* bvh, std::int32_t link) {
  return *reinterpret_cast<const T*>(bvh + std::size_t{static_cast<std::uint32_t>(link) & ~7u} * 8);
}

}  // namespace voxlume::VOXLUME_TARGET
