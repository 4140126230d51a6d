#pragma once

#include <voxlume/settings.hpp>

#include "device/device.hpp"

namespace voxlume::render {

/// Applies the film's exposure, tone map and cube. The bitmap is opaque.
Bitmap develop(device::Device& device, const Image& image, const Film& film);

}  // namespace voxlume::render
