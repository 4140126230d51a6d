#pragma once

#include "accel/part_tree.hpp"

namespace voxlume::accel {

/// A leaf of the compressed BVH holds up to this many primitives.
inline constexpr int compressed_leaf_size = 2;

/// Writes trees that were collapsed to eight children in the form of `layout/compressed_bvh.hpp`.
Bvh write_compressed_bvh(const BvhInput& input, std::span<const PartTree> trees, std::size_t first_byte);

}  // namespace voxlume::accel
