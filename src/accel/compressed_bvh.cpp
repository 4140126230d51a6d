#include "accel/compressed_bvh.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "layout/compressed_bvh.hpp"
#include "layout/rays.hpp"

namespace voxlume::accel {
namespace {

constexpr int arity = layout::compressed_arity;
constexpr std::size_t node_rows = sizeof(layout::CompressedNode) / 16,
                      primitive_rows = sizeof(layout::CompressedPrimitive) / 16;

/// For each slot, the number of its child, or -1.
using Slots = std::array<int, arity>;

/// Puts each child in the slot of the corner that it leans toward, the clearest cases first.
Slots assign_slots(std::span<const BinaryNode* const> children) {
  Box parent;
  for (const BinaryNode* child : children) parent.extend(child->box);
  std::array<std::array<float, arity>, arity> lean{};
  for (std::size_t child = 0; child < children.size(); ++child) {
    const Float4 offset = children[child]->box.twice_center() - parent.twice_center();
    for (int slot = 0; slot < arity; ++slot) {
      for (int axis = 0; axis < 3; ++axis)
        lean[child][slot] += (slot >> axis & 1) != 0 ? offset[axis] : -offset[axis];
    }
  }
  Slots slots;
  slots.fill(-1);
  for (unsigned left = (1u << children.size()) - 1; left != 0;) {
    int best_child = -1, best_slot = 0;
    for (int child = 0; child < arity; ++child) {
      for (int slot = 0; slot < arity && (left >> child & 1) != 0; ++slot) {
        if (slots[slot] >= 0 || (best_child >= 0 && lean[child][slot] <= lean[best_child][best_slot]))
          continue;
        best_child = child;
        best_slot = slot;
      }
    }
    slots[best_slot] = best_child;
    left ^= 1u << best_child;
  }
  return slots;
}

class CompressedWriter {
 public:
  CompressedWriter(const BvhInput& input, std::span<const PartTree> trees, std::size_t first_byte)
      : input_(input), first_row_(first_byte / 16), rows_(first_row_) {
    for (const PartTree& tree : trees) {
      bvh.roots.push_back(
          tree.written_at(tree.root ? static_cast<std::int32_t>(rows_ << 3) : layout::link_none));
      if (!tree.root) continue;
      const WideNode* next = tree.nodes.data();
      place(tree, *tree.root, next, reserve(node_rows), 1);
    }
    bvh.memory.append((rows_ - first_row_ + 3) / 4 * 64);
    parallel_for(nodes_.size(), 64, [&](std::size_t i) { write(nodes_[i]); });
  }

  Bvh bvh;

 private:
  struct PlacedNode {
    const PartTree* tree;
    const BinaryNode* node;
    std::array<const BinaryNode*, arity> slots;
    std::uint32_t row, first_node, first_primitive;
  };

  std::uint32_t reserve(std::size_t rows) {
    if (rows_ + rows >= 1 << 28) fail("the scene is too large for one BVH");
    return std::exchange(rows_, rows_ + rows);
  }

  template <class T>
  T& at(std::size_t row) {
    return *reinterpret_cast<T*>(bvh.memory.data() + (row - first_row_) * 16);
  }

  static bool is_node(const PartTree& tree, const BinaryNode& child) {
    return child.low || tree.kind_of(child) == layout::link_node;
  }

  /// A root that is a leaf becomes a node with one child.
  void place(const PartTree& tree, const BinaryNode& node, const WideNode*& next, std::uint32_t row,
             int depth) {
    // Half of the stack is the world's and half an instance's.
    if (depth + 2 > layout::compressed_stack_size / 2)
      fail("the scene's shapes are nested too deeply for a BVH");
    const std::array itself{&node};
    const auto children = node.low ? std::span<const BinaryNode* const>(next++->children) : itself;
    const Slots slots = assign_slots(children);
    PlacedNode placed{&tree, &node, {}, row, static_cast<std::uint32_t>(rows_), 0};
    std::array<std::uint32_t, arity> rows{};
    std::size_t primitives = 0;
    for (int slot = 0; slot < arity; ++slot) {
      if (slots[slot] < 0) continue;
      const BinaryNode* child = placed.slots[slot] = children[slots[slot]];
      if (is_node(tree, *child)) rows[slots[slot]] = reserve(node_rows);
      if (!is_node(tree, *child)) primitives += child->primitives.size();
    }
    placed.first_primitive = reserve(primitives * primitive_rows);
    nodes_.push_back(placed);
    for (std::size_t i = 0; i < children.size(); ++i) {
      if (children[i]->low) place(tree, *children[i], next, rows[i], depth + 1);
    }
  }

  void write(const PlacedNode& placed) {
    auto& node = at<layout::CompressedNode>(placed.row);
    const Box& box = placed.node->box;
    node.origin = to_triple(box.lower);
    node.first_node = placed.first_node;
    node.first_primitive = placed.first_primitive;
    for (int axis = 0; axis < 3; ++axis) {
      const double origin = box.lower[axis];
      const int exponent = std::ilogb(std::max((box.upper[axis] - origin) / 255, 0x1p-100)) + 1;
      node.exponents[axis] = exponent + 127;
      for (int slot = 0; slot < arity; ++slot) {
        if (placed.slots[slot] == nullptr) continue;
        const Box& child = placed.slots[slot]->box;
        node.bounds[axis][0][slot] =
            static_cast<std::uint8_t>(std::floor(std::ldexp(child.lower[axis] - origin, -exponent)));
        node.bounds[axis][1][slot] =
            static_cast<std::uint8_t>(std::ceil(std::ldexp(child.upper[axis] - origin, -exponent)));
      }
    }
    for (unsigned slot = 0, written = 0, nodes = 0; slot < arity; ++slot) {
      const BinaryNode* child = placed.slots[slot];
      if (child == nullptr) continue;
      const PartTree& tree = *placed.tree;
      if (is_node(tree, *child)) {
        // Children lie side by side, so the root of a subtree is copied there.
        if (!child->low) {
          const std::size_t row = tree.part.subtrees[child->primitives[0].id()].link >> 3;
          std::memcpy(&at<layout::CompressedNode>(placed.first_node + nodes * node_rows),
                      &input_.memory[row * 16], sizeof node);
        }
        ++nodes;
        node.inner |= 1 << slot;
        node.hit_bits[slot] = 1 << 5 | (24 + slot);
        continue;
      }
      node.hit_bits[slot] = ((1 << child->primitives.size()) - 1) << 5 | written;
      for (const Primitive& primitive : child->primitives) {
        at<layout::CompressedPrimitive>(placed.first_primitive + written++ * primitive_rows) =
            describe(tree, tree.kind_of(*child), primitive.id());
      }
    }
  }

  [[nodiscard]] layout::CompressedPrimitive describe(const PartTree& tree, layout::LinkKind kind,
                                                     std::int32_t id) const {
    if (kind == layout::link_instance)
      return {.id = static_cast<std::int32_t>(tree.part.instances[id].id), .kind = kind};
    if (kind == layout::link_spheres)
      return {
          input_.spheres[id].center, id | layout::hit_sphere_flag, {input_.spheres[id].radius, 0, 0}, kind};
    const auto [a, b, c] = corners_of(input_, id);
    const bool cutout = (input_.triangles[id].bits & layout::triangle_cutout) != 0;
    return {to_triple(a), id, to_triple(b), cutout ? layout::link_cutout_triangles : kind, to_triple(c)};
  }

  const BvhInput& input_;
  std::size_t first_row_, rows_;
  std::vector<PlacedNode> nodes_;
};

}  // namespace

Bvh write_compressed_bvh(const BvhInput& input, std::span<const PartTree> trees, std::size_t first_byte) {
  return CompressedWriter(input, trees, first_byte).bvh;
}

}  // namespace voxlume::accel
