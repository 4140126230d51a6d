#pragma once

#include "lanes/vector.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Light that may reach a point from one direction.
struct LightSample {
  Vec3 direction;
  Float distance;  ///< Up to which nothing may be in the way.
  Vec3 weight;     ///< Radiance over pdf.
  Float pdf;       ///< Per unit solid angle; `far_away` for a light that no ray can hit.
};

/// The power heuristic's weight for a sample drawn with `pdf` that another strategy draws with `other`.
VOXLUME_KERNEL Float mis_weight(Float pdf, Float other) { return 1.0f / (1.0f + square(other / pdf)); }

}  // namespace voxlume::VOXLUME_TARGET
