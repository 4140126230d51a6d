#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <voxlume/voxels.hpp>

namespace voxlume {

/// 32x32x32 voxels as 8x8x8 bricks of 4x4x4, each brick with a palette of its own. Immutable.
///
/// `words()` starts with a header for each brick: `offset << 4 | bits`. At `offset` lie 64 palette indices of
/// `bits` (0, 1, 2, 4 or 8) bits each, and then the palette. Kernels read the words as they are.
class VoxelChunk {
 public:
  static constexpr int side = 32, brick_count = 512, brick_cells = 64;
  using Brick = std::array<Voxel, brick_cells>;

  /// The brick of a cell, and the cell's place in it. Only the low five bits of each coordinate count.
  static constexpr int brick_index(Int3 c) {
    return (c.x >> 2 & 7) | (c.z >> 2 & 7) << 3 | (c.y >> 2 & 7) << 6;
  }
  static constexpr int cell_index(Int3 c) { return (c.x & 3) | (c.z & 3) << 2 | (c.y & 3) << 4; }
  static constexpr Int3 cell_at(int brick, int cell) {
    return {(brick & 7) * 4 + (cell & 3), (brick >> 6) * 4 + (cell >> 4),
            (brick >> 3 & 7) * 4 + (cell >> 2 & 3)};
  }

  /// An empty chunk.
  VoxelChunk();

  /// A copy in which `edit(brick index, cells)` has changed the bricks for which `touches(brick index)`
  /// holds.
  [[nodiscard]] VoxelChunk edited(const std::function<bool(int)>& touches,
                                  const std::function<void(int, Brick&)>& edit) const;

  [[nodiscard]] Voxel get(Int3 cell) const { return get(brick_index(cell), cell_index(cell)); }
  [[nodiscard]] Voxel get(int brick, int cell) const;
  /// The distinct voxels of a brick.
  [[nodiscard]] std::span<const std::uint32_t> palette(int brick) const;
  /// A bit for each cell of the brick that holds a voxel.
  [[nodiscard]] std::uint64_t occupancy(int brick) const;

  /// Around the cells in which `other` holds something else, from the chunk's lowest corner.
  [[nodiscard]] Bounds difference(const VoxelChunk& other) const;

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] bool is_full() const { return count_ == side * side * side; }
  /// The bits of its distinct voxels, sorted. All true colours count as `Voxel::color_flag`.
  [[nodiscard]] std::span<const std::uint32_t> kinds() const { return kinds_; }
  /// Whether every cell holds the same block type.
  [[nodiscard]] bool is_one_block() const {
    return is_full() && kinds_.size() == 1 && kinds_[0] != Voxel::color_flag;
  }
  /// In cells from the chunk's lowest corner.
  [[nodiscard]] const Bounds& bounds() const { return bounds_; }
  [[nodiscard]] std::span<const std::uint32_t> words() const { return words_; }

 private:
  [[nodiscard]] std::span<const std::uint32_t> brick_words(int brick) const;
  void append(int brick, const Brick& cells);
  void measure();

  std::vector<std::uint32_t> words_, kinds_;
  int count_ = 0;
  Bounds bounds_;
};

inline Int3 chunk_at(const VoxelGrid::Chunks::key_type& key) {
  return {std::get<0>(key), std::get<1>(key), std::get<2>(key)};
}

}  // namespace voxlume
