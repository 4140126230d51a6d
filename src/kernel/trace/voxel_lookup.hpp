#pragma once

#include "kernel/tables.hpp"
#include "layout/voxels.hpp"

namespace voxlume::VOXLUME_TARGET {

/// One grid's page table, and the cells that it is valid for.
struct GridPages {
  Int first, stride_z, stride_y;
  Cell lower, upper;

  VOXLUME_KERNEL explicit GridPages(const Record<layout::GridInstance>& grid)
      : first(grid[&layout::GridInstance::first_page]),
        stride_z(grid[&layout::GridInstance::stride_z]),
        stride_y(grid[&layout::GridInstance::stride_y]),
        lower(floor_to_int(grid[&layout::GridInstance::lower])),
        upper(floor_to_int(grid[&layout::GridInstance::upper])) {}

  [[nodiscard]] VOXLUME_KERNEL Int index(Cell cell) const {
    const Cell chunk = cell >> 5;
    return first + chunk.x + chunk.z * stride_z + chunk.y * stride_y;
  }
};

VOXLUME_KERNEL Mask is_before(Cell a, Cell b) { return (a.x < b.x) & (a.y < b.y) & (a.z < b.z); }

VOXLUME_KERNEL Int brick_in_chunk(Cell c) {
  return (c.x >> 2 & 7) | (c.z << 1 & 7 << 3) | (c.y << 4 & 7 << 6);
}
VOXLUME_KERNEL Int cell_in_brick(Cell c) { return (c.x & 3) | (c.z & 3) << 2 | (c.y & 3) << 4; }

struct CellContents {
  Int voxel;         ///< 0, a block type plus one, or a flagged colour.
  Mask fills_brick;  ///< Every cell of its brick holds the same.
  Mask fills_layer;  ///< So does every cell of its level in the brick, as far as is quick to tell.
};

/// Of any cell, in the grid's box or not.
VOXLUME_KERNEL CellContents contents_at(const layout::Voxels& voxels, const GridPages& pages, Cell cell,
                                        Mask active) {
  active = active & is_before(pages.lower, cell + 1) & is_before(cell, pages.upper);
  const Int start = gather(voxels.chunk_starts, select(active, pages.index(cell), 0));
  const Int header = gather(voxels.words, start + brick_in_chunk(cell));
  const Int brick = start + (header >> 4), bits = header & 15, at = cell_in_brick(cell) * bits;
  const Int word = gather(voxels.words, brick + (at >> 5));
  const Int index = rotate_right(word, at) & (rotate_right(1, 0 - bits) - 1);
  // With one bit for each cell, a word has two layers, and with two bits it has one.
  const Int steps = word ^ rotate_right(word, bits),
            layer = select(bits == 1, shift_left(0x7fff, at & 16), -1);
  return {select(active, gather(voxels.words, brick + bits + bits + index), 0), bits == 0,
          (bits < 4) & has_none(steps, layer)};
}

}  // namespace voxlume::VOXLUME_TARGET
