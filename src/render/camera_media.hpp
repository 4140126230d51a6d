#pragma once

#include "layout/frame.hpp"
#include "render/upload/device_scene.hpp"

namespace voxlume::render {

/// Fills in the solids that the frame's camera is inside. `eye` is in render space.
void find_camera_media(const Scene& scene, const DeviceScene& built, Double3 eye, layout::Frame& frame);

}  // namespace voxlume::render
