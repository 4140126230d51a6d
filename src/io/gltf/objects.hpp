#pragma once

#include <span>

#include <voxlume/scene.hpp>

#include "io/gltf/materials.hpp"
#include "io/gltf/nodes.hpp"

namespace voxlume::io::gltf {

/// Adds the meshes of `placed`. Nodes that show a mesh in the same pose share it.
void add_objects(Document& document, const Nodes& nodes, std::span<const PlacedNode> placed,
                 const Materials& materials, Scene& scene);

}  // namespace voxlume::io::gltf
