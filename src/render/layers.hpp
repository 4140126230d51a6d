#pragma once

#include <voxlume/renderer.hpp>

#include "render/frame_setup.hpp"
#include "render/path_mode.hpp"

namespace voxlume::render {

/// What the camera sees first. Normals and albedo are the means of this many samples, which lie where the
/// picture's first ones do. Without `centers`, depth and ids are left empty.
Layers trace_layers(const DeviceScene& built, FrameSetup setup, const Film& film, int samples, bool centers);

/// The means of a pass's four columns.
struct Guide {
  Image color;
  Raster<float> clear;
  Raster<float> variance;  ///< Of `color`, as in `Noise`, but 0 where there is one sample.
};

/// Some rows of a pass, without media. Where it is smooth it takes fewer samples.
Guide trace_guide(device::Device& device, FrameSetup setup, layout::Pass pass, int width, Rows rows,
                  int samples);

}  // namespace voxlume::render
