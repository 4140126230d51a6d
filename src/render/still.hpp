#pragma once

#include "render/oidn.hpp"
#include "render/upload/device_scene.hpp"

namespace voxlume::render {

struct Still {
  const Scene& scene;
  const DeviceScene& built;
  Settings settings;
  Camera camera;  ///< In render space, with an eye and a target.
  std::span<const Pass> passes;
  Oidn* oidn;  ///< Null unless it is to denoise.
};

/// A whole frame of path mode.
void draw_still(const Still& still, const ProgressCallback& progress, Frame& frame);

}  // namespace voxlume::render
