#pragma once

#include <span>

#include "base/memory.hpp"
#include "layout/lights.hpp"

namespace voxlume::accel {

/// Slots that choose each index with a probability in proportion to its weight.
Table<layout::AliasSlot> build_alias_table(std::span<const double> weights);

}  // namespace voxlume::accel
