#pragma once

#include <algorithm>
#include <cstdint>

#include "base/fail.hpp"

namespace voxlume::io {

/// Throws unless both sides are 1 to `limit` pixels.
inline void check_image_size(std::int64_t width, std::int64_t height, int limit) {
  if (std::min(width, height) < 1 || std::max(width, height) > limit) {
    fail("the picture is {}x{} pixels; its sides must be 1 to {}", width, height, limit);
  }
}

}  // namespace voxlume::io
