#pragma once

#include "render/upload/device_scene.hpp"

namespace voxlume::render {

/// A quick, unbiased look at a frame, with the shape of its film and about `side` squared pixels.
Image thumbnail(const DeviceScene& built, Settings settings, const Camera& camera, int side);

}  // namespace voxlume::render
