#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <tuple>
#include <vector>

#include <voxlume/id.hpp>
#include <voxlume/journal.hpp>
#include <voxlume/material.hpp>
#include <voxlume/math.hpp>

namespace voxlume {

/// Nothing (the default), a true colour, or one of a grid's block types.
struct Voxel {
  static constexpr std::uint32_t color_flag = 1u << 24;
  std::uint32_t bits = 0;

  /// An sRGB colour, which takes the place of the colour of the object's material.
  static constexpr Voxel color(std::uint8_t r, std::uint8_t g, std::uint8_t b) {
    return {color_flag | r | std::uint32_t{g} << 8 | std::uint32_t{b} << 16};
  }
  /// Entry `type` of `VoxelGrid::block_types`.
  static constexpr Voxel block(std::uint16_t type) { return {type + 1u}; }

  explicit operator bool() const { return bits != 0; }
  bool operator==(const Voxel&) const = default;
};

struct PlacedVoxel {
  Int3 cell;
  Voxel voxel;
};

struct BlockType {
  Id<Material> material;

  bool operator==(const BlockType&) const = default;
};

class VoxelChunk;

/// A sparse, editable grid. Cell (x, y, z) is the unit cube whose lowest corner is that point.
/// Copies share their chunks until one is edited.
class VoxelGrid {
 public:
  /// Chunks by their coordinates, which count in chunks. None is empty.
  using Chunks = std::map<std::tuple<int, int, int>, std::shared_ptr<const VoxelChunk>>;

  std::vector<BlockType> block_types;

  [[nodiscard]] Voxel get(Int3 cell) const;
  void set(Int3 cell, Voxel voxel);
  /// Many edits at once, much faster than one by one. A later edit of a cell wins.
  void set(std::span<const PlacedVoxel> edits);
  /// Sets each cell from `lower` up to, but not including, `upper`. `voxel_at` is called on many threads.
  void fill(Int3 lower, Int3 upper, const std::function<Voxel(Int3)>& voxel_at);

  /// Puts whole chunks, as another grid has made them, in place of its own. A null one empties its place.
  void put(const Chunks& chunks);

  [[nodiscard]] std::uint64_t count() const;
  /// Encloses whole cells.
  [[nodiscard]] Bounds bounds() const;
  [[nodiscard]] std::size_t memory_bytes() const;
  [[nodiscard]] const Chunks& chunks() const { return chunks_; }
  /// Of the chunks that were edited.
  [[nodiscard]] const Journal<Chunks::key_type>& journal() const { return journal_; }

 private:
  void edit_chunks(std::span<const Int3> coordinates,
                   const std::function<VoxelChunk(std::size_t, const VoxelChunk&)>& edit);

  Chunks chunks_;
  Bounds bounds_;
  Journal<Chunks::key_type> journal_;
};

}  // namespace voxlume
