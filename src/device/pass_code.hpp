#pragma once

#include "layout/picture.hpp"

namespace voxlume {

/// A pass, compiled for every target. `voxlume_add_passes` defines these.
struct PassCode {
  const char* name;
  const layout::PassEntry *scalar, *sse4, *avx2, *avx512;
  const void* fatbin;  ///< Null if it was built without CUDA.
};

}  // namespace voxlume
