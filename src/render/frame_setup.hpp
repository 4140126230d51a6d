#pragma once

#include "layout/frame.hpp"
#include "render/upload/device_scene.hpp"

namespace voxlume::render {

/// What kernels read to render one frame.
struct FrameSetup {
  /// `camera` is in render space, with an eye and a target.
  FrameSetup(const DeviceScene& built, const Settings& settings, const Camera& camera);

  /// Takes a quick look at the frame, to learn what counts as faint and as too bright in it.
  void meter(const DeviceScene& built, const Settings& settings, const Camera& camera);

  layout::Scene scene;
  layout::Frame frame;
};

}  // namespace voxlume::render
