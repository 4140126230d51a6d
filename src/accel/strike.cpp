#include "accel/strike.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstring>

#include "layout/compressed_bvh.hpp"
#include "layout/rays.hpp"

namespace voxlume::accel {
namespace {

class Striker {
 public:
  Striker(Pool<std::byte>& memory, const Struck& what) : memory_(memory), what_(what) {
    what_.box = what.box.padded();
  }

  /// A child with nothing left in it is cut off.
  template <int arity>
  std::int32_t in_wide(std::int32_t link) {
    const std::int32_t kind = link & 7;
    if (kind == layout::link_node) return in_node<arity>(link);
    if (!is_of_kind(kind)) return link;
    if (kind == layout::link_instance) return holds(link >> 3) ? layout::link_none : link;
    return kind == layout::link_spheres ? in_leaf<layout::SphereLeaf<arity>, arity>(link)
                                        : in_leaf<layout::TriangleLeaf<arity>, arity>(link);
  }

  /// A primitive becomes a triangle with no area, which no ray hits.
  void in_compressed(std::size_t row) {
    using Node = layout::CompressedNode;
    using Leaf = layout::CompressedPrimitive;
    const auto& node = at<Node>(row * 16);
    for (int slot = 0; slot < layout::compressed_arity; ++slot) {
      const auto side = [&](int axis, int upper) {
        return to_float4(node.origin)[axis] +
               std::ldexp(node.bounds[axis][upper][slot], node.exponents[axis] - 127);
      };
      if (node.hit_bits[slot] == 0 || !overlaps(side)) continue;
      if ((node.inner >> slot & 1) != 0) {
        in_compressed(node.first_node + std::popcount(node.inner & ((1u << slot) - 1)) * sizeof(Node) / 16);
        continue;
      }
      for (int i = 0; i < std::popcount(unsigned{node.hit_bits[slot]} >> 5); ++i) {
        const std::size_t byte =
            std::size_t{node.first_primitive} * 16 + ((node.hit_bits[slot] & 31) + i) * sizeof(Leaf);
        if (!is_of_kind(at<Leaf>(byte).kind) || !holds(at<Leaf>(byte).id)) continue;
        at<Leaf>(byte) = {.kind = layout::link_triangles};
        memory_.touch({byte, sizeof(Leaf)});
      }
    }
  }

 private:
  static std::size_t byte_of(std::int32_t link) { return static_cast<std::size_t>(link >> 3) * 64; }

  template <class T>
  [[nodiscard]] T& at(std::size_t byte) const {
    return *reinterpret_cast<T*>(memory_.data() + byte);
  }

  [[nodiscard]] bool is_of_kind(std::int32_t kind) const {
    return (kind == layout::link_cutout_triangles ? layout::link_triangles : kind) == what_.kind;
  }
  [[nodiscard]] bool holds(std::int32_t id) const {
    const std::uint32_t index = id & ~layout::hit_sphere_flag;
    return index >= what_.ids.begin && index < what_.ids.end;
  }
  template <class Side>
  [[nodiscard]] bool overlaps(const Side& side) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (side(axis, 0) > what_.box.upper[axis] || side(axis, 1) < what_.box.lower[axis]) return false;
    }
    return true;
  }

  template <int arity>
  std::int32_t in_node(std::int32_t link) {
    auto& node = at<layout::Node<arity>>(byte_of(link));
    for (int i = 0; i < arity; ++i) {
      if (!overlaps([&](int axis, int upper) { return node.bounds[axis][upper][i]; })) continue;
      if (in_wide<arity>(node.links[i]) != layout::link_none) continue;
      node.links[i] = layout::link_none;
      for (auto& sides : node.bounds) {
        sides[0][i] = Box::far;
        sides[1][i] = -Box::far;
      }
      memory_.touch({byte_of(link), sizeof node});
    }
    return std::ranges::count(node.links, layout::link_none) == arity ? layout::link_none : link;
  }

  /// Either kind of leaf is rows with a word for each primitive, of which the last has their ids.
  template <class Leaf, int arity>
  std::int32_t in_leaf(std::int32_t link) {
    const auto& ids = at<Leaf>(byte_of(link)).ids;
    if (std::ranges::none_of(ids, [&](std::int32_t id) { return holds(id); })) return link;
    std::vector<int> kept;
    for (int i = 0; i < arity; ++i) {
      if (!holds(ids[i]) && (i == 0 || ids[i] != ids[0])) kept.push_back(i);
    }
    if (kept.empty()) return layout::link_none;
    for (std::size_t row = 0; row < offsetof(Leaf, ids) + sizeof ids; row += sizeof ids) {
      const auto word = [&](int i) { return memory_.data() + byte_of(link) + row + i * sizeof ids[0]; };
      for (int i = 0; i < arity; ++i)
        std::memmove(word(i), word(i < std::ssize(kept) ? kept[i] : 0), sizeof ids[0]);
    }
    memory_.touch({byte_of(link), sizeof(Leaf)});
    return link;
  }

  Pool<std::byte>& memory_;
  Struck what_;
};

}  // namespace

std::int32_t strike(Pool<std::byte>& memory, layout::BvhFormat format, std::int32_t root,
                    const Struck& what) {
  Striker striker(memory, what);
  switch (format) {
    case layout::BvhFormat::wide16: return striker.in_wide<16>(root);
    case layout::BvhFormat::wide8: return striker.in_wide<8>(root);
    case layout::BvhFormat::wide4: return striker.in_wide<4>(root);
    default:
      if (root != layout::link_none) striker.in_compressed(root >> 3);
      return root;
  }
}

}  // namespace voxlume::accel
