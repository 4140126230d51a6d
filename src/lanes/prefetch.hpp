#pragma once

#include "lanes/target.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Starts to bring a word into the cache. A GPU hides the wait by itself.
VOXLUME_KERNEL void prefetch([[maybe_unused]] const void* word) {
#if !defined(__CUDACC__)
  __builtin_prefetch(word);
#endif
}

}  // namespace voxlume::VOXLUME_TARGET
