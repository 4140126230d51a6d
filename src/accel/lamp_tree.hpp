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

}  // namespace voxlume::accel
