#pragma once

#include <map>
#include <memory>
#include <vector>

#include <voxlume/voxels.hpp>

#include "accel/empty_space.hpp"

namespace voxlume::render {

using ChunkKey = VoxelGrid::Chunks::key_type;

/// A grid's place in the pools.
struct StoredGrid {
  /// One that was emptied keeps its rooms, for when it is filled again.
  struct Chunk {
    std::shared_ptr<const VoxelChunk> chunk;
    accel::Room words, bricks;
  };

  std::uint64_t revision = 0;
  Int3 first_chunk, size;      ///< Of its page table, in chunks.
  accel::Room pages, empties;  ///< The second has the brick of each page while that is empty.
  std::map<ChunkKey, Chunk> chunks;
};

/// The page tables, bricks and cells of all grids.
class VoxelPools {
 public:
  VoxelPools();

  struct Changed {
    std::vector<ChunkKey> chunks;
    std::vector<Bounds> cells;  ///< Around those that differ in each chunk.
  };

  /// Makes `stored` a copy of `grid`.
  Changed store(const VoxelGrid& grid, StoredGrid& stored);

  [[nodiscard]] std::size_t bytes() const {
    return pages.bytes() + bricks.bytes() + chunk_starts.bytes() + words.bytes();
  }

  accel::Pool<layout::Page> pages;
  accel::Pool<layout::Brick> bricks;
  accel::Pool<std::int32_t> chunk_starts, words;

 private:
  void make_rooms(const VoxelGrid& grid, std::span<const ChunkKey> keys, StoredGrid& stored,
                  std::size_t more_bricks);
  void lay_pages(StoredGrid& stored);
  void point_to(const StoredGrid& stored, Int3 place, const StoredGrid::Chunk& chunk);
  [[nodiscard]] bool write(const StoredGrid::Chunk& chunk) const;
  void repair(const accel::PageGrid& grid, std::span<const Int3> places);
};

}  // namespace voxlume::render
