/// `--mode path`: passes of samples over the tiles of a picture.
#pragma once

#include <voxlume/renderer.hpp>

#include "device/device.hpp"

namespace voxlume::render {

/// The tiles that cover a picture, each with its first samples.
std::vector<layout::Tile> tiles_of(const Film& film, int samples);

/// Fills in the frame's image, alpha, rays and samples. Unless it is stopped or has a time limit, the bytes
/// of the image do not depend on the threads.
void trace_paths(device::Device& device, const layout::Scene& scene, const layout::Frame& view,
                 const Settings& settings, const ProgressCallback& progress, Frame& frame);

}  // namespace voxlume::render
