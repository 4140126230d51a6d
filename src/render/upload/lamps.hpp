#pragma once

#include <vector>

#include "render/upload/geometry.hpp"
#include "render/upload/voxels.hpp"

namespace voxlume::render {

/// Everything that emits, to be chosen in proportion to its power.
struct LampTables {
  /// Sets each material's sampling density.
  LampTables(const Scene& scene, const Transform& to_render, const GeometryTables& geometry,
             const VoxelTables& voxels, MaterialTables& materials);

  std::vector<layout::Lamp> lamps;
  Table<layout::LampSlot> slots;
};

}  // namespace voxlume::render
