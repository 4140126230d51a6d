#pragma once

#include <voxlume/renderer.hpp>

#include "render/frame_setup.hpp"

namespace voxlume::render {

/// As `trace_paths`, with a ground that the camera sees only as the ratio of its light to what it would have
/// with nothing on it. That darkens or tints the background, or is the alpha of a transparent film.
/// It runs the built-in denoiser itself, on the things and on that ratio.
void trace_with_catcher(device::Device& device, FrameSetup setup, const Settings& settings,
                        const ProgressCallback& progress, Frame& frame);

}  // namespace voxlume::render
