/// Finds the empty space in a voxel grid that a walk can skip.
#pragma once

#include <span>

#include <voxlume/math.hpp>

#include "accel/pool.hpp"
#include "layout/voxels.hpp"

namespace voxlume::accel {

/// One grid's page table, in which chunk (x, y, z) is page x + size.x * (z + size.z * y).
struct PageGrid {
  Int3 size;
  std::span<layout::Page> pages;

  [[nodiscard]] bool contains(Int3 c) const { return max(c, {}) == c && min(c, size - Int3{1, 1, 1}) == c; }
  [[nodiscard]] int index(Int3 c) const { return c.x + size.x * (c.z + size.z * c.y); }
  layout::Page& operator[](Int3 c) const { return pages[index(c)]; }
};

/// A box of chunks, from `lower` up to and including `upper`.
struct ChunkBox {
  Int3 lower, upper;
};

/// After the occupancy of some chunks has changed, fills in the empty boxes of their bricks and of those in
/// the chunks next to them. No others depend on it.
void measure_empty_bricks(const PageGrid& grid, const ChunkBox& changed, Pool<layout::Brick>& bricks);

/// After some chunks have come or gone, fills in the boxes of the empty chunks that might reach them.
void measure_empty_chunks(const PageGrid& grid, const ChunkBox& changed, Pool<layout::Brick>& bricks);

}  // namespace voxlume::accel
