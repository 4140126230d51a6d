#pragma once

#include <cstdint>

namespace voxlume::layout {

struct Triple {
  float x, y, z;
};

struct Box {
  Triple lower, upper;
};

/// The images of the axes and of the origin.
struct Affine {
  Triple x, y, z, origin;
};

}  // namespace voxlume::layout
