/// Finds the empty space in a voxel grid that a walk can skip.
#pragma once

#include <span>

#include <voxlume/math.hpp>

#include "layout/voxels.hpp"

namespace voxlume::accel {

/// A grid's page table, in which chunk (x, y, z) is page x + size.x * (z + size.z * y).
struct PageGrid {
  Int3 size;
  std::span<layout::Page> pages;

  [[nodiscard]] bool contains(Int3 c) const { return max(c, {}) == c && min(c, size - Int3{1, 1, 1}) == c; }
  layout::Page& operator[](Int3 c) const { return pages[c.x + size.x * (c.z + size.z * c.y)]; }
};

/// Takes pages whose entries are all a chunk's place in `bricks` or all -1, and bricks with their occupancy.
/// Fills in the pages' empty cubes and the bricks' empty boxes. A brick's boxes depend only on the chunks
/// next to its own.
void measure_empty_space(const PageGrid& grid, std::span<layout::Brick> bricks);

}  // namespace voxlume::accel
