#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

#include "base/parallel.hpp"
#include "scene/lattice.hpp"
#include "scene/voxel_chunk.hpp"

namespace voxlume {

inline VoxelGrid::Chunks::key_type key_at(Int3 chunk) { return {chunk.x, chunk.y, chunk.z}; }

/// The chunks that hold some whole cells.
inline Bounds chunks_of(const Bounds& cells) {
  return {floored(cells.lower / VoxelChunk::side), ceiled(cells.upper / VoxelChunk::side)};
}

inline double chunk_count(const Bounds& cells) {
  const Double3 span = chunks_of(cells).size();
  return cells.empty() ? 0 : span.x * span.y * span.z;
}

/// Calls `visit(key, value)` on many threads, for each entry of a map.
template <class Map, class Visit>
void each_in_parallel(Map& map, const Visit& visit) {
  std::vector<typename Map::value_type*> entries;
  entries.reserve(map.size());
  for (auto& entry : map) entries.push_back(&entry);
  parallel_for(entries.size(), 1, [&](std::size_t i) { visit(entries[i]->first, entries[i]->second); });
}

/// Calls `visit(cell, voxel)` for each voxel of a chunk. Cells count from its lowest corner.
template <class Visit>
void each_voxel(const VoxelChunk& chunk, const Visit& visit) {
  for (int brick = 0; brick < VoxelChunk::brick_count; ++brick) {
    const auto palette = chunk.palette(brick);
    if (palette.size() == 1 && palette[0] == 0) continue;
    for (int cell = 0; cell < VoxelChunk::brick_cells; ++cell) {
      const Voxel voxel = palette.size() == 1 ? Voxel{palette[0]} : chunk.get(brick, cell);
      if (voxel) visit(VoxelChunk::cell_at(brick, cell), voxel);
    }
  }
}

/// A chunk as a plain array, for many edits.
class ChunkCells {
 public:
  static constexpr int side = VoxelChunk::side, count = side * side * side;

  ChunkCells() = default;
  ChunkCells(const VoxelGrid& grid, const VoxelGrid::Chunks::key_type& key) {
    if (const auto chunk = grid.chunks().find(key); chunk != grid.chunks().end())
      each_voxel(*chunk->second, [&](Int3 cell, Voxel voxel) { (*this)[cell] = voxel; });
  }

  static constexpr int index_of(Int3 cell) { return (cell.z * side + cell.x) * side + cell.y; }

  Voxel& operator[](Int3 cell) { return voxels_[index_of(cell)]; }
  /// From `cell` upward.
  std::span<Voxel> column(Int3 cell, int height) {
    return std::span(voxels_).subspan(index_of(cell), height);
  }

  /// Null if it is empty.
  [[nodiscard]] std::shared_ptr<const VoxelChunk> packed() const {
    if (std::memcmp(voxels_.data(), &voxels_[1], (count - 1) * sizeof(Voxel)) != 0)
      return std::make_shared<VoxelChunk>(by_bricks());
    if (!voxels_[0]) return nullptr;
    // The inside of a large solid is one chunk over and over.
    thread_local VoxelChunk full;
    if (full.get(0, 0) != voxels_[0]) full = by_bricks();
    return std::make_shared<VoxelChunk>(full);
  }

 private:
  [[nodiscard]] VoxelChunk by_bricks() const {
    static const VoxelChunk nothing;
    const auto each_cell_of = [&](int brick, const auto& visit) {
      const Voxel* corner = &voxels_[index_of(VoxelChunk::cell_at(brick, 0))];
      each_cell({}, {4, 4, 4},
                [&](Int3 cell) { visit(VoxelChunk::cell_index(cell), corner[index_of(cell)]); });
    };
    return nothing.edited(
        [&](int brick) {
          std::uint32_t bits = 0;
          each_cell_of(brick, [&](int, Voxel voxel) { bits |= voxel.bits; });
          return bits != 0;
        },
        [&](int brick, VoxelChunk::Brick& cells) {
          each_cell_of(brick, [&](int cell, Voxel voxel) { cells[cell] = voxel; });
        });
  }

  std::vector<Voxel> voxels_ = std::vector<Voxel>(count);
};

}  // namespace voxlume
