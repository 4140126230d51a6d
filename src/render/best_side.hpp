#pragma once

#include <span>

#include "render/upload/device_scene.hpp"

namespace voxlume::render {

/// Which of these cameras, in render space, shows the most: the open side of a room, the face of a sign.
/// The first is the scene's front, and wins unless another shows clearly more.
std::size_t best_side(std::span<const Camera> cameras, const Film& film, const DeviceScene& built);

/// Whether most of what the camera sees gets light from outside or from lamps, as the inside of a teapot does
/// not.
bool is_lit(const Camera& camera, const DeviceScene& built);

}  // namespace voxlume::render
