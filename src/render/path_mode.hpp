/// `--mode path`: passes of samples over the tiles of a picture.
#pragma once

#include <voxlume/renderer.hpp>

#include "device/device.hpp"

namespace voxlume::render {

struct Rows {
  int top, count;
};

/// What the built-in denoiser needs to know of a picture.
struct Noise {
  /// Of each pixel's colour, weighed over the channels as luminance is. It is negative where there is one
  /// sample.
  Raster<float> variance;
  double samples = 0;  ///< How many the picture looks as if it had.
};

/// The tiles that cover some rows of a picture, each with its first samples.
std::vector<layout::Tile> tiles_of(int width, Rows rows, int samples);

/// Fills in the frame's image, alpha, rays and samples. Unless it is stopped or has a time limit, the bytes
/// of the image do not depend on the threads.
///
/// Only for `Denoise::builtin` does it measure the variance, and leave some of a time limit unused.
Noise trace_paths(device::Device& device, const layout::Scene& scene, const layout::Frame& view,
                  const Settings& settings, const ProgressCallback& progress, Frame& frame);

}  // namespace voxlume::render
