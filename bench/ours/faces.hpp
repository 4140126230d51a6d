/// Our shapes as the faces that a peer needs.
#pragma once

#include <functional>

#include <voxlume/scene.hpp>

#include "common/exchange.hpp"

namespace voxlume::bench {

/// A quad between each solid cell of [lower, upper) and each of its neighbours that is not solid.
void add_exposed_faces(Faces& faces, Int3 lower, Int3 upper, const Transform& transform,
                       const std::function<bool(Int3)>& is_solid);

/// The scene's triangles and the exposed faces of its voxels, each in its place.
Faces faces_of(const Scene& scene);

}  // namespace voxlume::bench
