#pragma once

#include <vector>

#include "accel/box.hpp"
#include "accel/pool.hpp"
#include "layout/voxels.hpp"

namespace voxlume::accel {

/// The tree over the boxes of the grid instances. An edit refits the nodes above one leaf, and the tree is
/// built again only when enough edits have paid for that.
class GridTree {
 public:
  /// For an instance that has moved, or the one after the last. `finish` must follow.
  void put(std::size_t instance, const layout::Box& box);
  /// The last takes its number. `finish` must follow.
  void remove(std::size_t instance);
  void finish();

  /// The pool may hold more.
  [[nodiscard]] std::int32_t node_count() const { return static_cast<std::int32_t>(links_.size()); }

  /// A vacant leaf is a point that leads to the first instance, which does no harm.
  Pool<layout::GridNode> nodes;

 private:
  struct Link {
    std::int32_t parent, vacancies;
  };

  void build(std::size_t vacancies);
  [[nodiscard]] std::int32_t vacancy_near(const Box& box) const;
  void refit(std::int32_t leaf, std::size_t instance, Box box, int more_vacancies);

  std::vector<Box> boxes_;
  std::vector<std::int32_t> leaves_;  ///< Of the instances that have one: all, unless vacancies have run out.
  std::vector<Link> links_;           ///< Of each node.
  double area_ = 0, built_area_ = 0;  ///< Of all nodes.
  std::size_t refits_ = 0;
};

}  // namespace voxlume::accel
