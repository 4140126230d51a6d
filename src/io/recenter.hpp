#pragma once

#include <span>
#include <vector>

#include <voxlume/math.hpp>

namespace voxlume::io {

struct Recentered {
  std::vector<Float3> positions;
  Transform transform;  ///< Puts the positions back where they were.
};

/// Rounds positions to floats. Those that lie far from the origin for their extent, as survey data does, are
/// first moved to it, so that they lose no detail; others keep their values. Pass all of a file's positions
/// at once: meshes that meet must be rounded alike to stay watertight.
Recentered recenter(std::span<const Double3> positions);

}  // namespace voxlume::io
