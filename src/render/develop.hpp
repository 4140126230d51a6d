#pragma once

#include <voxlume/passes.hpp>
#include <voxlume/settings.hpp>

#include "device/device.hpp"

namespace voxlume::render {

/// Applies the film's exposure, tone map, cube and grain, and the passes that follow the tone map. Without
/// `alpha`, the bitmap is opaque. Each `frame` has its own grain.
Bitmap develop(device::Device& device, const Image& image, std::span<const float> alpha, Film film,
               std::span<const Pass> passes, int frame = 0);

}  // namespace voxlume::render
