#pragma once

#include <map>
#include <memory>
#include <vector>

#include <voxlume/voxels.hpp>

#include "accel/empty_space.hpp"
#include "accel/spare_rooms.hpp"

namespace voxlume::render {

using ChunkKey = VoxelGrid::Chunks::key_type;

/// A grid's place in the pools.
struct StoredGrid {
  /// A room of size 0 starts at what it shares with other chunks.
  struct Chunk {
    std::shared_ptr<const VoxelChunk> chunk;
    accel::Room words, bricks;
  };

  std::uint64_t revision = 0;
  Int3 first_chunk, size;      ///< Of its page table, in chunks.
  accel::Room pages, empties;  ///< The second has the brick of each page while that is empty.
  std::map<ChunkKey, Chunk> chunks;
};

/// The page tables, bricks and cells of all grids. A chunk stays where it is until it changes, and the rooms
/// of those that go are used again, so there is no garbage.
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
  /// A chunk that takes another's place. Either may be null.
  struct Exchange {
    StoredGrid::Chunk* slot;
    std::shared_ptr<const VoxelChunk> before;
    bool reshaped = false;  ///< Some brick has become empty or ceased to be.
  };

  void make_rooms(std::span<const Exchange> exchanges, std::size_t more_bricks);
  accel::Room shared_words(const VoxelChunk& chunk);
  void write(Exchange& exchange) const;
  void lay_pages(StoredGrid& stored);
  void point_to(const StoredGrid& stored, Int3 place, const StoredGrid::Chunk& chunk);

  accel::SpareRooms spare_pages_, spare_bricks_, spare_words_;
  std::map<std::uint32_t, std::size_t> solid_words_;  ///< For each block type, a chunk of nothing else.
};

}  // namespace voxlume::render
