#pragma once

#include "base/fail.hpp"

namespace voxlume::io {

/// Throws unless both sides are 1 to `limit` pixels. Doubles hold whatever a file may claim.
inline void check_image_size(double width, double height, int limit) {
  if (!(width >= 1 && width <= limit && height >= 1 && height <= limit)) {
    fail("the picture is {}x{} pixels; its sides must be 1 to {}", width, height, limit);
  }
}

}  // namespace voxlume::io
