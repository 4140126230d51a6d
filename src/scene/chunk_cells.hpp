#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "scene/voxel_chunk.hpp"

namespace voxlume {

inline VoxelGrid::Chunks::key_type key_at(Int3 chunk) { return {chunk.x, chunk.y, chunk.z}; }

/// Calls `visit(cell, voxel)` for each voxel of a chunk. Cells count from its lowest corner.
template <class Visit>
void each_voxel(const VoxelChunk& chunk, const Visit& visit) {
  for (int brick = 0; brick < VoxelChunk::brick_count; ++brick) {
    if (const auto palette = chunk.palette(brick); palette.size() == 1 && palette[0] == 0) continue;
    for (int cell = 0; cell < VoxelChunk::brick_cells; ++cell) {
      if (const Voxel voxel = chunk.get(brick, cell)) visit(VoxelChunk::cell_at(brick, cell), voxel);
    }
  }
}

/// A chunk as a plain array, for many edits.
class ChunkCells {
 public:
  static constexpr int side = VoxelChunk::side, count = side * side * side;

  static constexpr int index_of(Int3 cell) { return (cell.z * side + cell.x) * side + cell.y; }

  Voxel& operator[](Int3 cell) { return voxels_[index_of(cell)]; }
  /// From `cell` upward.
  std::span<Voxel> column(Int3 cell, int height) {
    return std::span(voxels_).subspan(index_of(cell), height);
  }

  /// Null if it is empty.
  [[nodiscard]] std::shared_ptr<const VoxelChunk> packed() const {
    static const VoxelChunk nothing;
    const auto at = [&](int brick, int cell) { return voxels_[index_of(VoxelChunk::cell_at(brick, cell))]; };
    if (std::ranges::all_of(voxels_, [](Voxel voxel) { return !voxel; })) return nullptr;
    return std::make_shared<VoxelChunk>(nothing.edited(
        [&](int brick) {
          std::uint32_t bits = 0;
          for (int cell = 0; cell < VoxelChunk::brick_cells; ++cell) bits |= at(brick, cell).bits;
          return bits != 0;
        },
        [&](int brick, VoxelChunk::Brick& cells) {
          for (int cell = 0; cell < VoxelChunk::brick_cells; ++cell) cells[cell] = at(brick, cell);
        }));
  }

 private:
  std::vector<Voxel> voxels_ = std::vector<Voxel>(count);
};

}  // namespace voxlume
