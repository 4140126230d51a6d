#pragma once

#include <vector>

#include <voxlume/mesh.hpp>
#include <voxlume/voxels.hpp>

namespace voxlume::bench {

/// The exposed faces of each block type, with neighbours in a plane merged greedily into rectangles.
std::vector<Mesh> merged_faces(const VoxelGrid& grid);

}  // namespace voxlume::bench
