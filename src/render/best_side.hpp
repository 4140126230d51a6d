#pragma once

#include <span>

#include "device/cpu/kernels.hpp"
#include "render/upload/device_scene.hpp"

namespace voxlume::render {

/// Which of these cameras, in render space, shows the most: the open side of a room, the face of a sign.
/// The first is the scene's front, and wins unless another shows clearly more.
std::size_t best_side(std::span<const Camera> cameras, const Film& film, const DeviceScene& built, const cpu::Kernels& kernels);

}  // namespace voxlume::render
