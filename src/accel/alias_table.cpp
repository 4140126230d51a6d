#include "accel/alias_table.hpp"

#include <numeric>
#include <vector>

namespace voxlume::accel {

// Vose's method: each slot that is under the mean is topped up from one that is over it.
Table<layout::AliasSlot> build_alias_table(std::span<const double> weights) {
  Table<layout::AliasSlot> slots(weights.size());
  const double mean = std::reduce(weights.begin(), weights.end()) / static_cast<double>(weights.size());
  std::vector<double> left(weights.size());
  std::vector<std::int32_t> under, over;
  for (std::int32_t i = 0; i < std::ssize(weights); ++i) {
    slots[i] = {1, i};
    left[i] = weights[i] / mean;
    (left[i] < 1 ? under : over).push_back(i);
  }
  while (!under.empty() && !over.empty()) {
    const std::int32_t small = under.back(), large = over.back();
    under.pop_back();
    slots[small] = {static_cast<float>(left[small]), large};
    left[large] -= 1 - left[small];
    if (left[large] < 1) {
      over.pop_back();
      under.push_back(large);
    }
  }
  return slots;
}

}  // namespace voxlume::accel
