#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <voxlume/math.hpp>

namespace voxlume::accel {

/// An item or several, such as lamps: within `radius` of `center`, with normals within `spread` of `axis`.
struct Cluster {
  Float3 center{};
  float radius = 0;
  Float3 axis{};
  float spread = 1;        ///< With no axis, 1 is all round.
  float power = 0;         ///< An item must have some.
  std::int32_t count = 0;  ///< Of its items.
  std::int32_t link = -1;  ///< A node, or the complement of an item.
  /// Around its items, which the tree works out. Spheres around spheres alone would be looser at each level.
  Float3 lower{}, upper{};
};

/// A tree with four children a node, over numbered items that come and go. A change rewrites the nodes above
/// it. A node that has seen many is built again over a bounded number of the clusters below it, so the tree
/// stays good and no small change takes long.
class ClusterTree {
 public:
  using Children = std::array<Cluster, 4>;

  /// These take effect with `settle`. They return what the item was, with no count or power if it was not
  /// there.
  Cluster put(std::int32_t item, Cluster cluster);
  Cluster erase(std::int32_t item);
  /// Returns the nodes that have changed.
  std::vector<std::int32_t> settle();

  /// Those that are free included.
  [[nodiscard]] std::size_t node_count() const { return nodes_.size(); }
  /// Node 0 is the root.
  [[nodiscard]] const Children& children(std::int32_t node) const;

  /// Calls `accept` with items whose spheres may touch the box, until it does. The tree must be settled.
  bool any_in(const Bounds& box, const std::function<bool(std::int32_t)>& accept,
              std::int32_t node = 0) const;

 private:
  struct Node {
    Children children{};
    std::int32_t parent = 0;
    bool stale = false;       ///< Something below it has changed since it was last settled.
    std::int32_t erased = 0;  ///< Items below it, in that time.
    double wear = 0;          ///< The changes since it was built, as shares of its count and power.
  };
  struct Draft;

  static constexpr std::int32_t nowhere = INT32_MIN;

  Cluster* find(std::int32_t item);
  Cluster update(Cluster cluster, std::span<Cluster> arrivals);
  Cluster renew(const Children& children, std::span<const Cluster> arrivals);
  std::int32_t adopt(const Draft& draft);
  void write(std::int32_t node, const Children& children);

  std::vector<Node> nodes_{1};  ///< The one child of the first is the whole.
  std::vector<std::int32_t> free_nodes_, written_;
  std::vector<Cluster> arrivals_;
  std::vector<std::int32_t>
      homes_;  ///< Of each item: its node, or the complement of its place in `arrivals_`.
};

}  // namespace voxlume::accel
