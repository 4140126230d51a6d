/// The built-in `world`, for programs that walk in it.
#pragma once

#include <voxlume/world.hpp>

#include "samples/samples.hpp"
#include "samples/world/blocks.hpp"

namespace voxlume::samples {

/// Adds the blocks' materials to the scene.
Generator world_generator(Scene& scene);

/// A place on dry ground near the origin, facing a fine view.
Body world_spawn(std::int64_t seed);

/// Adds the world that the options ask for, with its player at the spawn or where the save has it, and sets
/// the scene's camera, sun and fog. Nothing is resident yet. Throws `Error` if the save cannot be loaded.
World open_world(Scene& scene, const Options& options);

}  // namespace voxlume::samples
