#pragma once

#include <vector>

#include "render/upload/device_scene.hpp"

namespace voxlume::render {

/// A few points in render space that the scene surrounds and yet leaves room: the middle of a room, a square
/// in a town. Some may be inside solids.
std::vector<Double3> standpoints(const DeviceScene& built);

}  // namespace voxlume::render
