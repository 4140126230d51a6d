#pragma once

#include <string>

#include <voxlume/material.hpp>

namespace voxlume::io {

/// Moves each parameter to the nearest value in its range. Other formats allow more than ours do, and a
/// valid file should always load. Says of the first that it moved what it was and what it takes; else returns
/// nothing.
std::string clamp_to_ranges(Material& material);

}  // namespace voxlume::io
