/// Finds the empty space in a voxel grid that a walk can skip.
#pragma once

#include <span>

#include <voxlume/math.hpp>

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

/// Takes bricks that have their occupancy, and fills in their empty boxes and those of the empty chunks. The
/// boxes in a chunk depend only on the chunks next to it.
void measure_empty_space(const PageGrid& grid, std::span<layout::Brick> bricks);

}  // namespace voxlume::accel
