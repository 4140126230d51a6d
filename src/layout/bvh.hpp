/// A wide BVH: nodes and leaves in one block of memory, each at a multiple of 64 bytes.
#pragma once

#include <cstdint>

namespace voxlume::layout {

/// Nodes of 4, 8 or 16 children as below, or those of `compressed_bvh.hpp`.
enum class BvhFormat { compressed, wide4 = 4, wide8 = 8, wide16 = 16 };

/// A link is `place << 3 | kind`. The place is an offset in units of 64 bytes, or an instance's index.
/// Traversal sorts links without branching: 0 in the low two bits is a node and 1 a leaf of triangles.
enum LinkKind : std::int32_t {
  link_node = 0,
  link_triangles = 1,
  link_cutout_triangles = 5,
  link_spheres = 3,
  link_instance = 7,
  link_none = 2,
  link_leave_instance = 6,  ///< Only on a traversal's stack.
};

/// The deepest traversal stack that a tree may need.
inline constexpr int bvh_stack_size = 1000;

template <int arity>
struct alignas(64) Node {
  float bounds[3][2][arity];  ///< [axis][lower, upper][child]; inside out where there is no child.
  std::int32_t links[arity];
  std::uint8_t far_to_near[8][arity];  ///< The children's order for each octant of ray directions.
};

/// Unused places repeat the first triangle, so a test of all of them needs no mask.
template <int arity>
struct alignas(64) TriangleLeaf {
  float corners[3][3][arity];  ///< [axis][corner][triangle]
  std::int32_t ids[arity];
};

template <int arity>
struct alignas(64) SphereLeaf {
  float centers[3][arity];
  float radii[arity];
  std::int32_t ids[arity];
};

}  // namespace voxlume::layout
