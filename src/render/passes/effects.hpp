/// The renderer's own passes, made from the settings.
#pragma once

#include <voxlume/passes.hpp>
#include <voxlume/settings.hpp>

#include "layout/camera.hpp"

namespace voxlume::render {

/// The buffer in which grading looks for the film's cube.
inline constexpr const char* cube_buffer = "voxlume/cube";

/// Those after `glass`, for buffers of this size.
std::vector<Pass> lens_effects(const Effects& effects, const layout::Camera& camera, int width, int height);

/// Those after the tone map, for a picture that starts at the film's row `top`.
std::vector<Pass> film_effects(const Film& film, int frame, int top);

}  // namespace voxlume::render
