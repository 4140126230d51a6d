/// `--denoise builtin`: the real-time denoiser's filter, on one picture.
#pragma once

#include <voxlume/renderer.hpp>

#include "render/frame_setup.hpp"
#include "render/path_mode.hpp"

namespace voxlume::render {

/// Denoises the image that `trace_paths` made of `setup`, and appends the times. Alpha stays as it is.
void denoise_still(device::Device& device, const FrameSetup& setup, const Noise& noise, Frame& frame);

/// About as many of a picture's rays as take the same time as that, for each pixel.
double denoising_rays(double samples_per_pixel);

}  // namespace voxlume::render
