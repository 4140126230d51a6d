/// The built-in `world`, for programs that walk in it.
#pragma once

#include <voxlume/world.hpp>

#include "samples/samples.hpp"
#include "samples/world/blocks.hpp"

namespace voxlume::samples {

/// Adds the blocks' materials to the scene.
Generator world_generator(Scene& scene);

/// Adds the world that the options ask for, and sets the scene's camera, sun and fog. The player is where a
/// save has it, or else on the ground under the camera. Nothing is resident yet. Throws `Error` if the save
/// cannot be loaded.
World open_world(Scene& scene, const Options& options);

}  // namespace voxlume::samples
