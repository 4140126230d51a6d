#pragma once

#include "accel/bvh.hpp"

namespace voxlume::accel {

/// Primitives of one kind that lie within a box.
struct Struck {
  layout::LinkKind kind;  ///< Triangles, spheres or an instance.
  IndexRange ids;
  Box box;
};

/// Takes primitives out of a tree where it lies, in a time that grows with what their box overlaps. Returns
/// the tree's root, which may have become `link_none`.
std::int32_t strike(Pool<std::byte>& memory, layout::BvhFormat format, std::int32_t root, const Struck& what);

}  // namespace voxlume::accel
