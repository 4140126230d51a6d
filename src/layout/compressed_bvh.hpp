/// The compressed wide BVH of Ylitie, Karras and Laine (2017). Nodes and primitives lie in one block of
/// memory, at places that count rows of 16 bytes. A root's link is its place << 3.
#pragma once

#include "layout/basic.hpp"

namespace voxlume::layout {

inline constexpr int compressed_arity = 8;
/// Each level of a tree takes one entry, and entering an instance three.
inline constexpr int compressed_stack_size = 64;

/// A child's slot says where it lies: bit 0, 1 or 2 is set on the upper side in x, y or z.
struct alignas(16) CompressedNode {
  Triple origin;
  std::uint8_t exponents[3];  ///< Of the float that is the step of the children's bounds on each axis.
  std::uint8_t inner;         ///< A bit for each slot that holds a node.
  std::uint32_t first_node, first_primitive;
  /// For each slot, `bits << 5 | shift`: what a hit sets in the word of hits. A leaf has a bit for each of
  /// its primitives, shifted to where they follow `first_primitive`; a node has 1, shifted by 24 + slot.
  std::uint8_t hit_bits[compressed_arity];
  std::uint8_t bounds[3][2][compressed_arity];  ///< [axis][lower, upper][slot], in steps from `origin`.
};

/// A triangle, a sphere whose centre is `a` and radius `b.x`, or an instance.
struct alignas(16) CompressedPrimitive {
  Triple a;
  std::int32_t id;
  Triple b;
  std::int32_t kind;  ///< A `LinkKind`.
  Triple c;
};

}  // namespace voxlume::layout
