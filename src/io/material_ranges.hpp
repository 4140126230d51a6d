#pragma once

#include <voxlume/material.hpp>

namespace voxlume::io {

/// Moves each parameter to the nearest value in its range. Other formats allow more than ours do, and a
/// valid file should always load.
void clamp_to_ranges(Material& material);

}  // namespace voxlume::io
