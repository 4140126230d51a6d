#pragma once

#include "layout/frame.hpp"
#include "render/upload/device_scene.hpp"

namespace voxlume::render {

/// How bright a frame is.
struct Levels {
  float dark = 0;   ///< Its darker parts.
  float white = 1;  ///< The screen's white, or more in a scene that is mostly brighter than that.
  float mean = 0;   ///< Of light up to white.
};

/// Takes a quick look at the frame.
Levels meter(const DeviceScene& built, const Settings& settings, const Camera& camera);

/// What kernels read to render one frame.
struct FrameSetup {
  /// `camera` is in render space, with an eye and a target.
  FrameSetup(const DeviceScene& built, const Settings& settings, const Camera& camera);

  /// Sets what counts as faint and as too bright.
  void expose(const Levels& levels, const Settings& settings);
  /// The same after metering, if that is needed.
  void meter(const DeviceScene& built, const Settings& settings, const Camera& camera);

  layout::Scene scene;
  layout::Frame frame;
};

}  // namespace voxlume::render
