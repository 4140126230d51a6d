#pragma once

#include <span>

#include <voxlume/scene.hpp>

#include "io/gltf/nodes.hpp"

namespace voxlume::io::gltf {

/// Adds the cameras and lights of `placed` to a scene that already has its objects, and exposes for them.
void add_cameras_and_lights(const Document& document, std::span<const PlacedNode> placed, Scene& scene);

}  // namespace voxlume::io::gltf
