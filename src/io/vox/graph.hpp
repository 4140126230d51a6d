#pragma once

#include <vector>

#include "io/vox/document.hpp"

namespace voxlume::io::vox {

struct Instance {
  const Model* model = nullptr;
  Transform transform;  ///< From the model's cells to the Y-up world. It takes axes to axes.
};

/// The visible models that have voxels, in the file's order. Throws `Error` at a cycle or a missing node,
/// and, before expanding anything, at a graph that is too deep or too large.
std::vector<Instance> instances_of(const Document& document);

}  // namespace voxlume::io::vox
