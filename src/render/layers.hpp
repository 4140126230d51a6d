#pragma once

#include <voxlume/renderer.hpp>

#include "render/frame_setup.hpp"

namespace voxlume::render {

/// What the camera sees first. Normals and albedo are the means of this many samples, which lie where the
/// picture's first ones do. Without `centers`, depth and ids are left empty.
Layers trace_layers(const DeviceScene& built, FrameSetup setup, const Film& film, int samples, bool centers);

}  // namespace voxlume::render
