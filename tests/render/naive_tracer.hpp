/// A path tracer as a textbook has it, which shares nothing with the kernels: one path at a time, in double
/// precision, with independent random numbers and no roulette.
#pragma once

#include <voxlume/scene.hpp>

#include "comparison.hpp"

namespace voxlume::testing {

/// Mistakes for a comparison to catch.
enum class Fault {
  none,
  gain,            ///< 2% too bright.
  dropped_cosine,  ///< The lamp's, in the density of its samples.
  mis_weight,      ///< The balance heuristic for one strategy, and the power heuristic for the other.
};

/// Every mesh must be `rectangle_mesh()`, and spheres may only be moved. Materials are diffuse, metal, or
/// smooth glass. The first object is the one lamp, and emits from its front. The filter is a box, the
/// environment is constant, and the camera has an eye and a target.
Estimate trace_naively(const Scene& scene, const Settings& settings, Fault fault = Fault::none);

}  // namespace voxlume::testing
