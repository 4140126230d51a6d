#pragma once

#include <string>
#include <vector>

#include "common/setting.hpp"
#include "render/ray_query.hpp"
#include "render/upload/device_scene.hpp"

namespace voxlume::bench {

struct RaySet {
  std::string kind;
  bool coherent;
  render::RayQuery rays;
  float t_max = std::numeric_limits<float>::infinity();
};

/// The rays that a path tracer would cast, in render space and in the order in which it would cast them:
/// "camera", "bounce", and with `all` then "sun" under a sun, or "bounce2" and "shadow" under a lamp.
std::vector<RaySet> make_ray_sets(const Setting& setting, const render::DeviceScene& built, bool all = true);

}  // namespace voxlume::bench
