#pragma once

#include <embree4/rtcore.h>

#include <vector>

#include "common/exchange.hpp"

namespace voxlume::bench {

/// One of the ways to hand rays to Embree.
struct Calls {
  int width = 1;  ///< 1, 4, 8 or 16.
  bool coherent = false;
};

struct Trace {
  double seconds;
  std::vector<float> t_far;  ///< Of each ray: less than it was where the ray hit.
};

/// The best of `runs` on this thread. Packing the rays into packets is not timed.
Trace trace(RTCScene scene, const std::vector<TracedRay>& rays, bool occlusion, Calls calls, int runs);

}  // namespace voxlume::bench
