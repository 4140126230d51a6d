#pragma once

#include <vector>

#include "accel/pool.hpp"
#include "layout/scene.hpp"
#include "render/convert.hpp"

namespace voxlume::render {

/// A motion for each of some instances, most of which stand still.
class Motions {
 public:
  /// Brings `count` instances to a stand.
  void reset(std::size_t count) {
    const layout::Motion still{to_layout(Transform{})};
    for (const std::size_t i : moving_) table.edit(i) = still;
    moving_.clear();
    // Lanes with nothing to look up read the first.
    while (table.size() < std::max<std::size_t>(count, 1)) table[table.append(1)] = still;
  }

  void set(std::size_t instance, const Transform& to_previous) {
    table.edit(instance) = {to_layout(to_previous)};
    moving_.push_back(instance);
  }

  [[nodiscard]] bool any() const { return !moving_.empty(); }

  accel::Pool<layout::Motion> table;

 private:
  std::vector<std::size_t> moving_;
};

}  // namespace voxlume::render
