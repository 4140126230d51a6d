/// Finds the empty space in a voxel grid that a walk can skip. What it finds after any edits is what it would
/// find afresh.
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

/// After bricks of these chunks have filled or emptied, fills in the empty boxes of the bricks that might
/// reach them. The chunks may lie outside the grid.
void measure_empty_bricks(const PageGrid& grid, std::span<const Int3> changed, Pool<layout::Brick>& bricks);

/// After these chunks of the grid have come or gone, fills in the boxes of the empty chunks that might reach
/// them.
void measure_empty_chunks(const PageGrid& grid, std::span<const Int3> changed, Pool<layout::Brick>& bricks);

/// The same for all of a new page table.
void measure_empty_chunks(const PageGrid& grid, Pool<layout::Brick>& bricks);

}  // namespace voxlume::accel
