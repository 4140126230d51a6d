#pragma once

#include <vector>

#include "render/upload/voxels.hpp"

namespace voxlume::render {

/// Finds the faces of a grid instance's emitting voxels that light can leave through.
class VoxelLamps {
 public:
  VoxelLamps(const Scene& scene, const VoxelTables& voxels, std::size_t instance,
             const MaterialTables& materials);

  /// Otherwise no chunk has any.
  [[nodiscard]] bool may_emit() const;
  [[nodiscard]] std::vector<layout::Lamp> in_chunk(const ChunkKey& key) const;

 private:
  [[nodiscard]] bool emits(Voxel voxel) const;
  [[nodiscard]] bool hides(Voxel voxel) const;
  [[nodiscard]] layout::Lamp lamp(Int3 cell, int number, int face, Voxel voxel) const;

  const VoxelGrid& grid_;
  const layout::GridInstance& instance_;
  const MaterialTables& materials_;
  Transform to_world_;
  Int3 first_cell_;
};

}  // namespace voxlume::render
