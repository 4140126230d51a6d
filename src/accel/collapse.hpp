#pragma once

#include <array>
#include <vector>

#include "accel/binary_tree.hpp"

namespace voxlume::accel {

inline constexpr int max_arity = 16;

/// Some of a binary tree's nodes, as the children of one wide node.
struct WideNode {
  std::vector<const BinaryNode*> children;
  /// For each octant of ray directions, the children's numbers from the nearest to the farthest.
  std::array<std::array<std::uint8_t, max_arity>, 8> near_to_far{};
};

/// The wide nodes with the least total area that hold the tree's leaves (Ylitie et al. 2017), each before
/// its descendants and in the order of its parent's children. A tree that is one leaf has none.
std::vector<WideNode> collapse(const BinaryNode& root, int arity);

}  // namespace voxlume::accel
