#pragma once

#include <cstddef>

namespace voxlume::stand_in {

/// What the stand-in has been asked to do. It exports one, as `stand_in_counts`, which tests may reset.
struct Counts {
  std::size_t uploaded_bytes, allocated_bytes, refusals, launches, largest_launch;
};

}  // namespace voxlume::stand_in
