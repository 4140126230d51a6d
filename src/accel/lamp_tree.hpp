#pragma once

#include <span>
#include <vector>

#include <voxlume/math.hpp>

#include "layout/lights.hpp"

namespace voxlume::accel {

struct LampBound {
  Float3 center;
  float radius;
  Float3 normal;  ///< Zero if it shines all round.
  float power;
  std::int32_t lamp;
};

/// The root is node 0. Reorders the bounds, of which there is at least one.
std::vector<layout::LampNode> build_lamp_tree(std::span<LampBound> bounds);

/// A root over two trees, so that one of them can be kept while the other changes. The lamps of `kept` count
/// from 0 in the order of `kept_bounds`. Either list may be empty, but not both; `others` is reordered.
std::vector<layout::LampNode> join_lamp_trees(std::span<const layout::LampNode> kept,
                                              std::span<LampBound> kept_bounds, std::span<LampBound> others);

}  // namespace voxlume::accel
