/// Voxel grids: a page table of 32x32x32 chunks over pools that hold only the chunks with voxels.
/// An octant has bit 0, 1 or 2 set for directions that are negative in x, y or z.
#pragma once

#include "layout/basic.hpp"

namespace voxlume::layout {

inline constexpr int bricks_per_chunk = 512;

/// 4x4x4 cells. Cell (x, y, z) is bit x + 4 z + 16 y, and brick (x, y, z) of a chunk is x + 8 z + 64 y.
/// An empty chunk has a single `Brick`, whose boxes count in chunks.
struct alignas(16) Brick {
  std::uint32_t occupied[2];
  /// In an empty brick, for each octant, an empty box of bricks that starts here: its width along x and z in
  /// the low four bits, and its height in the high four.
  std::uint8_t clear[8];
};

/// A chunk's first brick, or the complement of an empty chunk's. All full chunks share the first bricks.
using Page = std::int32_t;

/// A grid in its place.
struct alignas(16) GridInstance {
  Affine to_local, to_world;
  std::int32_t first_page, stride_z, stride_y;  ///< Cells count from the corner of its first chunk.
  Triple lower, upper;                          ///< The box around its voxels, in cells.
  std::int32_t color_material;                  ///< Of true colours.
  std::int32_t block_materials;                 ///< Of block type 0; the others follow it.
  /// Its cell (0, 0, 0) in the scene's grid, and its object: together they name a cell whatever is paged.
  std::int32_t first_x, first_y, first_z, object;
};

/// A binary tree over the grid instances. A node's first child follows it.
struct GridNode {
  Box bounds;
  std::int32_t instance;  ///< -1 in an inner node.
  std::int32_t after;     ///< The node that follows its last descendant.
};

inline constexpr std::int32_t voxel_color_flag = 1 << 24;

struct Voxels {
  const GridNode* nodes;
  const GridInstance* instances;
  const Page* pages;
  const Brick* bricks;
  const std::int32_t* chunk_starts;  ///< For each page, where its chunk is in `words`.
  const std::int32_t* words;         ///< What each cell holds, packed as `VoxelChunk` describes.
  std::int32_t node_count;
  bool textured;  ///< Otherwise no face needs texture coordinates.
};

}  // namespace voxlume::layout
