#pragma once

#include "render/upload/device_scene.hpp"

namespace voxlume::render {

/// `ambient` samples no light, so only things that glow add to the environment.
enum class Lights { all, ambient };

/// A quick, unbiased look at a frame, with the shape of its film and about `side` squared pixels.
Image thumbnail(const DeviceScene& built, Settings settings, const Camera& camera, int side,
                Lights lights = Lights::all);

}  // namespace voxlume::render
