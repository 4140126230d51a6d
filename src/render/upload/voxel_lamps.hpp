#pragma once

#include <bitset>
#include <map>
#include <vector>

#include "render/upload/voxels.hpp"

namespace voxlume::render {

/// Some of a chunk's.
using Bricks = std::bitset<layout::bricks_per_chunk>;

/// What a shape, a light or some of a chunk emits.
struct FoundLamps {
  std::vector<layout::Lamp> lamps{};  ///< In the order of their `triangle`.
  std::shared_ptr<const VoxelChunk> chunk{};
  Bricks skipped{};  ///< These were not searched.
  Bricks unlit{};    ///< These have voxels that shine and are not sampled.
};

/// Finds the faces of a grid instance's emitting voxels that light can leave through.
class VoxelLamps {
 public:
  VoxelLamps(const Scene& scene, const VoxelTables& voxels, std::size_t instance,
             const MaterialTables& materials);

  [[nodiscard]] const VoxelGrid::Chunks& chunks() const { return grid_.chunks(); }
  /// Otherwise there is nothing to find in any chunk.
  [[nodiscard]] bool may_shine() const;
  [[nodiscard]] FoundLamps in_bricks(const ChunkKey& key, const Bricks& bricks) const;

  /// Adds the bricks whose faces may have changed since this chunk was `before`, which is null if not known.
  void add_bricks_near_changes(const ChunkKey& key, const VoxelChunk* before,
                               std::map<ChunkKey, Bricks>& bricks) const;

 private:
  /// A chunk, and after it those beside each face. Null for an empty one.
  using Neighbourhood = std::array<const VoxelChunk*, 7>;

  [[nodiscard]] std::shared_ptr<const VoxelChunk> chunk(Int3 place) const;
  [[nodiscard]] bool has(Voxel voxel, std::int32_t bits) const;
  [[nodiscard]] bool glows(Voxel voxel) const;
  [[nodiscard]] bool hides(Voxel voxel) const;
  void find_in_brick(const Neighbourhood& chunks, Int3 corner, int brick,
                     std::vector<layout::Lamp>& lamps) const;
  [[nodiscard]] layout::Lamp lamp(Int3 cell, int number, int face, Voxel voxel) const;

  const VoxelGrid& grid_;
  const layout::GridInstance& instance_;
  const MaterialTables& materials_;
  Transform to_world_;  ///< From the grid's own cells, so that a lamp stays as it is when the box slides.
};

}  // namespace voxlume::render
