#pragma once

#include "lanes/lanes.hpp"

namespace voxlume::VOXLUME_TARGET {

/// A traversal tells a meter of its work, for the heat map. This one, which all other rays use, compiles to
/// nothing.
struct NoMeter {
  /// The meter of those of its lanes that go on into a box.
  [[nodiscard]] VOXLUME_KERNEL NoMeter only(Mask /*lanes*/) const { return *this; }
  VOXLUME_KERNEL void visit_node() const {}
  VOXLUME_KERNEL void test_primitives(int /*count*/) const {}
};

}  // namespace voxlume::VOXLUME_TARGET
