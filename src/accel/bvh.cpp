#include "accel/bvh.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>
#include <utility>

#include "accel/collapse.hpp"
#include "accel/split_triangles.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "layout/bvh.hpp"
#include "layout/rays.hpp"

namespace voxlume::accel {
namespace {

/// One part's trees. Its primitives are triangles, then spheres, then instances.
struct PartTree {
  Table<Primitive> storage;
  std::span<Primitive> triangles, spheres, instances;
  std::unique_ptr<BinaryNode> root;
  std::vector<WideNode> nodes;
};

Corners corners_of(const BvhInput& input, std::size_t id) {
  const layout::Triangle& t = input.triangles[id];
  return {to_float4(input.vertices[t.a].position), to_float4(input.vertices[t.b].position),
          to_float4(input.vertices[t.c].position)};
}

/// The most extra boxes, over the number of triangles. They go to triangles by the area of their own.
constexpr double splitting = 0.35;
/// A few triangles are quicker to test than to sort.
constexpr std::size_t least_to_split = 256;

/// How many boxes each triangle gets, as the index of its first and, at the end, their total.
struct Pieces {
  Box scene;
  std::vector<std::uint32_t> first;

  Pieces(const BvhInput& input, IndexRange range) : first(range.end - range.begin + 1) {
    std::vector<float> sizes(first.size() - 1);
    std::mutex mutex;
    parallel_ranges(sizes.size(), 4096, [&](std::size_t begin, std::size_t end) {
      Box all;
      for (std::size_t i = begin; i < end; ++i) {
        const auto [a, b, c] = corners_of(input, range.begin + i);
        const auto turned = [](Float4 v) { return Float4{v[1], v[2], v[0], 0}; };
        const Float4 normal = (b - a) * turned(c - a) - turned(b - a) * (c - a);
        // One with no area has no normal to shade with.
        if (normal[0] == 0 && normal[1] == 0 && normal[2] == 0) continue;
        const Box box{min(min(a, b), c), max(max(a, b), c)};
        sizes[i] = static_cast<float>(box.area());
        all.extend(box);
      }
      const std::scoped_lock lock(mutex);
      scene.extend(all);
    });
    const double mean =
        std::accumulate(sizes.begin(), sizes.end(), 0.0) / static_cast<double>(sizes.size() + 1);
    const double per_size = sizes.size() < least_to_split ? 0 : splitting / mean;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      first[i + 1] =
          first[i] +
          (sizes[i] > 0 ? 1 + static_cast<std::uint32_t>(std::min(sizes[i] * per_size, 255.0)) : 0);
    }
  }
};

PartTree build_part(const BvhInput& input, const BvhPart& part, int arity) {
  const auto size = [](IndexRange range) -> std::size_t { return range.end - range.begin; };
  const Pieces pieces(input, part.triangles);
  PartTree tree{Table<Primitive>(pieces.first.back() + size(part.spheres) + size(part.instances))};
  tree.triangles = tree.storage.span().first(pieces.first.back());
  parallel_for(size(part.triangles), 1024, [&](std::size_t i) {
    const std::uint32_t id = part.triangles.begin + i, count = pieces.first[i + 1] - pieces.first[i];
    if (count > 0)
      split_triangle(corners_of(input, id), id, pieces.scene, tree.triangles.subspan(pieces.first[i], count));
  });
  Primitive* next = tree.storage.data() + tree.triangles.size();
  const auto collect = [&](IndexRange range, const auto& box_of) {
    const std::span<Primitive> boxes(std::exchange(next, next + size(range)), size(range));
    parallel_for(boxes.size(), 4096,
                 [&](std::size_t i) { boxes[i] = Primitive(box_of(range.begin + i), range.begin + i); });
    return boxes;
  };
  tree.spheres = collect(part.spheres, [&](std::size_t id) {
    const Float4 center = to_float4(input.spheres[id].center);
    return Box{center - input.spheres[id].radius, center + input.spheres[id].radius};
  });
  tree.instances = collect(part.instances, [&](std::size_t id) {
    return Box{to_float4(input.instance_bounds[id].lower), to_float4(input.instance_bounds[id].upper)};
  });
  tree.root = join(join(build_binary_tree(tree.triangles, arity), build_binary_tree(tree.spheres, arity)),
                   build_binary_tree(tree.instances, 1));
  if (tree.root) tree.nodes = collapse(*tree.root, arity);
  return tree;
}

/// Gives every node and leaf its place, and then writes them on all threads.
template <int arity>
class Writer {
 public:
  Writer(const BvhInput& input, std::span<const PartTree> trees) : input_(input) {
    for (const PartTree& tree : trees) {
      const WideNode* next = tree.nodes.data();
      bvh.roots.push_back(tree.root ? place(tree, *tree.root, next, 0) : layout::link_none);
    }
    bvh.memory = Table<std::byte>(size_);
    parallel_for(nodes_.size(), 16, [&](std::size_t i) { write_node(nodes_[i]); });
    for (std::size_t i = 0; i < trees.size(); ++i) {
      if (trees[i].root && !trees[i].root->low) bvh.roots[i] = write_leaf(*trees[i].root, bvh.roots[i]);
    }
  }

  Bvh bvh;

 private:
  struct PlacedNode {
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
    return *reinterpret_cast<T*>(bvh.memory.data() + static_cast<std::size_t>(link >> 3) * 64);
  }

  /// `waiting` is the most links that a traversal may have on its stack when it comes here.
  std::int32_t place(const PartTree& tree, const BinaryNode& node, const WideNode*& next, int waiting) {
    if (!node.low) {
      const Primitive* first = node.primitives.data();
      if (first >= tree.instances.data()) return first->id() << 3 | layout::link_instance;
      if (first >= tree.spheres.data()) return reserve<layout::SphereLeaf<arity>>(layout::link_spheres);
      return reserve<layout::TriangleLeaf<arity>>(layout::link_triangles);
    }
    PlacedNode placed{next++, reserve<layout::Node<arity>>(layout::link_node), {}};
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
                                       : write_leaf(*child, placed.links[i]);
      for (int octant = 0; octant < 8; ++octant) {
        node.far_to_near[octant][i] = i < count ? placed.wide->near_to_far[octant][count - 1 - i] : i;
      }
    }
  }

  /// Returns the link, marked if the leaf has cut-outs.
  std::int32_t write_leaf(const BinaryNode& node, std::int32_t link) {
    if ((link & 7) == layout::link_instance) return link;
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
  std::size_t size_ = 0;
  std::vector<PlacedNode> nodes_;
};

}  // namespace

Bvh build_bvh(const BvhInput& input, int arity) {
  std::vector<PartTree> trees(input.parts.size());
  parallel_for(trees.size(), 1, [&](std::size_t i) { trees[i] = build_part(input, input.parts[i], arity); });
  switch (arity) {
    case 16: return Writer<16>(input, trees).bvh;
    case 8: return Writer<8>(input, trees).bvh;
    default: return Writer<4>(input, trees).bvh;
  }
}

}  // namespace voxlume::accel
