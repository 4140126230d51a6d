/// `--mode path`: passes of samples over the tiles of a picture.
#pragma once

#include <voxlume/renderer.hpp>

#include "device/device.hpp"

namespace voxlume::render {

struct Rows {
  int top, count;
};

/// The tiles that cover some rows of a picture, each with its first samples.
std::vector<layout::Tile> tiles_of(int width, Rows rows, int samples);

/// Fills in the frame's image, alpha, rays and samples. Unless it is stopped or has a time limit, the bytes
/// of the image do not depend on the threads.
///
/// For `Denoise::builtin`, it leaves that denoiser its time, and returns the variance of each pixel's
/// colour. That is weighed over the channels as luminance is, and negative where there is one sample.
Raster<float> trace_paths(device::Device& device, const layout::Scene& scene, const layout::Frame& view,
                          const Settings& settings, const ProgressCallback& progress, Frame& frame);

}  // namespace voxlume::render
