#pragma once

#include <vector>

#include <voxlume/scene.hpp>

namespace voxlume {

/// The boxes of a valid scene, in a time that grows with its objects plus its triangles, not their product.
struct Extents {
  explicit Extents(const Scene& scene);

  std::vector<Bounds> each;  ///< Around each object; a little loose for a turned copy of a mesh.
  Bounds all;                ///< Exact.
};

}  // namespace voxlume
