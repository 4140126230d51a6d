#pragma once

#include <vector>

#include "render/upload/voxels.hpp"

namespace voxlume::render {

/// Appends the faces of emitting voxels that light can leave through.
void find_voxel_lamps(const Scene& scene, const VoxelTables& voxels, const MaterialTables& materials,
                      std::vector<layout::Lamp>& lamps);

}  // namespace voxlume::render
