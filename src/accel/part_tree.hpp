/// The tree of one part of a BVH, before it is written in a device's form.
#pragma once

#include "accel/bvh.hpp"
#include "accel/collapse.hpp"
#include "accel/split_triangles.hpp"

namespace voxlume::accel {

struct PartTree {
  BvhPart part;  ///< The ids of instances and subtrees count in its lists.
  Table<Primitive> storage;
  std::span<Primitive> triangles, spheres, instances, subtrees;  ///< In this order in `storage`.
  std::unique_ptr<BinaryNode> root;                              ///< Null if there is nothing in it.
  std::vector<WideNode> nodes;

  [[nodiscard]] Subtree written_at(std::int32_t link) const { return {root ? root->box : Box{}, link}; }

  /// A leaf holds primitives of one kind, and only one if that is an instance. A subtree is a node.
  [[nodiscard]] layout::LinkKind kind_of(const BinaryNode& leaf) const {
    const Primitive* first = leaf.primitives.data();
    return first >= subtrees.data()    ? layout::link_node
           : first >= instances.data() ? layout::link_instance
           : first >= spheres.data()   ? layout::link_spheres
                                       : layout::link_triangles;
  }
};

/// Builds the binary tree, and leaves `nodes` empty.
PartTree sort_part(const BvhInput& input, const BvhPart& part, int leaf_size);

inline Corners corners_of(const BvhInput& input, std::size_t id) {
  const layout::Triangle& t = input.triangles[id];
  return {to_float4(input.vertices[t.a].position), to_float4(input.vertices[t.b].position),
          to_float4(input.vertices[t.c].position)};
}

}  // namespace voxlume::accel
