/// A binary tree by the surface area heuristic, from which each device's wide tree is made.
#pragma once

#include <bit>
#include <memory>
#include <span>

#include "accel/box.hpp"

namespace voxlume::accel {

/// A box with a number below 2^29 in its spare lane.
struct Primitive : Box {
  Primitive() = default;
  Primitive(const Box& box, std::uint32_t id) : Box(box) {
    lower[3] = std::bit_cast<float>(id | normal_float);
  }
  [[nodiscard]] std::int32_t id() const {
    return static_cast<std::int32_t>(std::bit_cast<std::uint32_t>(lower[3]) ^ normal_float);
  }

 private:
  /// Keeps the lane from being a denormal, which some processors compute with slowly.
  static constexpr std::uint32_t normal_float = 1u << 30;
};

struct BinaryNode {
  Box box;
  std::unique_ptr<BinaryNode> low, high;  ///< Along `axis`; null in a leaf.
  int axis = 0;
  std::span<const Primitive> primitives;
};

/// Reorders `primitives`, to which the leaves then point. The cost of a leaf is the same up to `leaf_size`
/// primitives. The tree does not depend on the number of threads. Null if there are no primitives.
std::unique_ptr<BinaryNode> build_binary_tree(std::span<Primitive> primitives, int leaf_size);

/// A parent for two trees, either of which may be null.
std::unique_ptr<BinaryNode> join(std::unique_ptr<BinaryNode> a, std::unique_ptr<BinaryNode> b);

}  // namespace voxlume::accel
