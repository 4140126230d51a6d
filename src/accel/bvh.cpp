#include "accel/bvh.hpp"

#include <algorithm>
#include <utility>

#include "accel/compressed_bvh.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "layout/compressed_bvh.hpp"
#include "layout/rays.hpp"

namespace voxlume::accel {
namespace {

/// Gives every node and leaf its place, and then writes them on all threads.
template <int arity>
class Writer {
 public:
  Writer(const BvhInput& input, std::span<const PartTree> trees, std::size_t first_byte)
      : input_(input), first_(first_byte), size_(first_byte) {
    for (const PartTree& tree : trees) {
      const WideNode* next = tree.nodes.data();
      bvh.roots.push_back(tree.written_at(tree.root ? place(tree, *tree.root, next, 0) : layout::link_none));
    }
    bvh.memory.append(size_ - first_);
    parallel_for(nodes_.size(), 16, [&](std::size_t i) { write_node(nodes_[i]); });
    for (std::size_t i = 0; i < trees.size(); ++i) {
      if (trees[i].root && !trees[i].root->low)
        bvh.roots[i].link = write_leaf(trees[i], *trees[i].root, bvh.roots[i].link);
    }
  }

  Bvh bvh;

 private:
  struct PlacedNode {
    const PartTree* tree;
    const WideNode* wide;
    std::int32_t link;
    std::array<std::int32_t, arity> links;
  };

  template <class T>
  std::int32_t reserve(layout::LinkKind kind) {
    if (size_ / 64 >= 1 << 28) fail("the scene is too large for one BVH");
    return static_cast<std::int32_t>(std::exchange(size_, size_ + sizeof(T)) / 64 << 3) | kind;
  }

  template <class T>
  T& at(std::int32_t link) {
    return *reinterpret_cast<T*>(bvh.memory.data() + (static_cast<std::size_t>(link >> 3) * 64 - first_));
  }

  /// `waiting` is the most links that a traversal may have on its stack when it comes here.
  std::int32_t place(const PartTree& tree, const BinaryNode& node, const WideNode*& next, int waiting) {
    if (!node.low) {
      const layout::LinkKind kind = tree.kind_of(node);
      const std::int32_t id = node.primitives[0].id();
      if (kind == layout::link_node) return tree.part.subtrees[id].link;
      if (kind == layout::link_instance)
        return static_cast<std::int32_t>(tree.part.instances[id].id << 3) | kind;
      return kind == layout::link_spheres ? reserve<layout::SphereLeaf<arity>>(kind)
                                          : reserve<layout::TriangleLeaf<arity>>(kind);
    }
    PlacedNode placed{&tree, next++, reserve<layout::Node<arity>>(layout::link_node), {}};
    const auto& children = placed.wide->children;
    waiting += static_cast<int>(children.size());
    // Half of the stack is the world's and half an instance's.
    if (waiting >= layout::bvh_stack_size / 2) fail("the scene's shapes are nested too deeply for a BVH");
    for (std::size_t i = 0; i < children.size(); ++i)
      placed.links[i] = place(tree, *children[i], next, waiting - 1);
    nodes_.push_back(placed);
    return placed.link;
  }

  void write_node(const PlacedNode& placed) {
    auto& node = at<layout::Node<arity>>(placed.link);
    const int count = static_cast<int>(placed.wide->children.size());
    for (int i = 0; i < arity; ++i) {
      const BinaryNode* child = i < count ? placed.wide->children[i] : nullptr;
      const Box box = child != nullptr ? child->box : Box{};
      for (int axis = 0; axis < 3; ++axis) {
        node.bounds[axis][0][i] = box.lower[axis];
        node.bounds[axis][1][i] = box.upper[axis];
      }
      node.links[i] = child == nullptr ? layout::link_none
                      : child->low     ? placed.links[i]
                                       : write_leaf(*placed.tree, *child, placed.links[i]);
      for (int octant = 0; octant < 8; ++octant) {
        node.far_to_near[octant][i] = i < count ? placed.wide->near_to_far[octant][count - 1 - i] : i;
      }
    }
  }

  /// Returns the link, marked if the leaf has cut-outs.
  std::int32_t write_leaf(const PartTree& tree, const BinaryNode& node, std::int32_t link) {
    if ((link & 7) == layout::link_instance || tree.kind_of(node) == layout::link_node) return link;
    std::array<std::int32_t, arity> ids{};
    auto end = ids.begin();
    for (const Primitive& piece : node.primitives) {
      if (std::find(ids.begin(), end, piece.id()) == end) *end++ = piece.id();
    }
    std::fill(end, ids.end(), ids[0]);
    for (std::size_t i = 0; i < arity; ++i) {
      const std::int32_t id = ids[i];
      if ((link & 7) == layout::link_spheres) {
        auto& leaf = at<layout::SphereLeaf<arity>>(link);
        for (int axis = 0; axis < 3; ++axis)
          leaf.centers[axis][i] = to_float4(input_.spheres[id].center)[axis];
        leaf.radii[i] = input_.spheres[id].radius;
        leaf.ids[i] = id | layout::hit_sphere_flag;
        continue;
      }
      auto& leaf = at<layout::TriangleLeaf<arity>>(link);
      const Corners corners = corners_of(input_, id);
      for (int corner = 0; corner < 3; ++corner) {
        for (int axis = 0; axis < 3; ++axis) leaf.corners[axis][corner][i] = corners[corner][axis];
      }
      leaf.ids[i] = id;
      if ((input_.triangles[id].bits & layout::triangle_cutout) != 0) link |= layout::link_cutout_triangles;
    }
    return link;
  }

  const BvhInput& input_;
  std::size_t first_, size_;
  std::vector<PlacedNode> nodes_;
};

}  // namespace

Bvh build_bvh(const BvhInput& input, layout::BvhFormat format, std::size_t first_byte) {
  const bool compressed = format == layout::BvhFormat::compressed;
  const int arity = compressed ? layout::compressed_arity : static_cast<int>(format);
  std::vector<PartTree> trees(input.parts.size());
  parallel_for(trees.size(), 1, [&](std::size_t i) {
    trees[i] = sort_part(input, input.parts[i], compressed ? compressed_leaf_size : arity);
    if (trees[i].root) trees[i].nodes = collapse(*trees[i].root, arity);
  });
  switch (format) {
    case layout::BvhFormat::wide16: return Writer<16>(input, trees, first_byte).bvh;
    case layout::BvhFormat::wide8: return Writer<8>(input, trees, first_byte).bvh;
    case layout::BvhFormat::wide4: return Writer<4>(input, trees, first_byte).bvh;
    default: return write_compressed_bvh(input, trees, first_byte);
  }
}

}  // namespace voxlume::accel
