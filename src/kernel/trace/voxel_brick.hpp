/// Crosses a brick of 4x4x4 cells without a loop: the cells on the ray's way are one 64-bit mask, and the
/// first voxel is the lowest bit that it shares with the brick's occupancy.
#pragma once

#include "kernel/trace/voxel_walk.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Cell (x, y, z) is bit x + 4 z + 16 y, so a ray that climbs every axis meets the bits in order.
struct CellSet {
  Int low, high;
};

/// Exchanges the bits of `upper` with those `distance` below them, which may be 0.
VOXLUME_KERNEL CellSet swap_bits(CellSet cells, std::uint32_t upper, Int distance) {
  const auto swap = [&](Int bits) VOXLUME_LAMBDA {
    return (shift_left(bits, distance) & upper) | (shift_right(bits, distance) & ~upper);
  };
  return {swap(cells.low), swap(cells.high)};
}

VOXLUME_KERNEL CellSet mirrored(CellSet cells, Cell flip) {
  cells = swap_bits(swap_bits(cells, 0xaaaaaaaa, flip.x & 1), 0xcccccccc, flip.x & 2);
  cells = swap_bits(swap_bits(cells, 0xf0f0f0f0, flip.z & 4), 0xff00ff00, flip.z & 8);
  const Int exchange = (cells.low ^ cells.high) & flip.y;
  return {rotate_right(cells.low ^ exchange, flip.y & 16), rotate_right(cells.high ^ exchange, flip.y & 16)};
}

/// Renumbers the cells so that `first` becomes 0.
VOXLUME_KERNEL CellSet from_cell(CellSet cells, Int first) {
  return {shift_right(cells.low, first) | shift_left(cells.high, 32 - first) |
              shift_right(cells.high, first - 32),
          shift_right(cells.high, first)};
}

/// The cells whose coordinates along the axes with these strides are `a` and `b`.
VOXLUME_KERNEL constexpr std::uint64_t row_of_cells(int stride_a, int a, int stride_b, int b) {
  std::uint64_t cells = 0;
  for (int i = 0; i < 4; ++i)
    cells |= std::uint64_t{1} << (a * stride_a + b * stride_b + i * (21 - stride_a - stride_b));
  return cells;
}

/// Seen along the third axis, the ray is a staircase that passes each inner corner on one side or the other.
/// Start from the one that climbs all of `b` first: each corner where `a` comes first trades one row for
/// another.
template <int stride_a, int stride_b>
struct Staircase {
  std::uint64_t b_first = row_of_cells(stride_a, 0, stride_b, 3), trades[3][3] = {};

  VOXLUME_KERNEL constexpr Staircase() {
    for (int i = 0; i < 3; ++i) {
      b_first |= row_of_cells(stride_a, 0, stride_b, i) | row_of_cells(stride_a, i + 1, stride_b, 3);
      for (int j = 0; j < 3; ++j) {
        trades[i][j] =
            row_of_cells(stride_a, i, stride_b, j + 1) | row_of_cells(stride_a, i + 1, stride_b, j);
      }
    }
  }
};

/// `a` and `b` are when the ray crosses the next three planes of two axes; `a` wins a tie.
template <int stride_a, int stride_b>
VOXLUME_KERNEL CellSet staircase(const Float (&a)[3], const Float (&b)[3]) {
  constexpr Staircase<stride_a, stride_b> stairs;
  CellSet cells{stairs.b_first, stairs.b_first >> 32};
  VOXLUME_UNROLL
  for (int i = 0; i < 9; ++i) {
    const Mask a_first = a[i / 3] <= b[i % 3];
    const std::uint64_t trade = stairs.trades[i / 3][i % 3];
    if (trade << 32 != 0) cells.low = flip_where(a_first, cells.low, trade);
    if (trade >> 32 != 0) cells.high = flip_where(a_first, cells.high, trade >> 32);
  }
  return cells;
}

/// Walking lanes in a brick with voxels go to the first voxel on their way, or else into the next brick.
VOXLUME_KERNEL void cross_brick(VoxelWalk& walk, const BrickRecord& brick) {
  // Cells and planes count from the walk's own cell, so the way starts there whatever the rounding.
  const Cell local = walk.cell & 3;
  const Vec3 next = walk.times_at(walk.cell + 1), to_last = to_float(local ^ Cell{3, 3, 3});
  const Vec3& stride = walk.inverse;
  const Float x[] = {next.x, next.x + stride.x, mul_add(stride.x, 2.0f, next.x)};
  const Float y[] = {next.y, next.y + stride.y, mul_add(stride.y, 2.0f, next.y)};
  const Float z[] = {next.z, next.z + stride.z, mul_add(stride.z, 2.0f, next.z)};
  const Vec3 exits{mul_add(stride.x, to_last.x, next.x), mul_add(stride.y, to_last.y, next.y),
                   mul_add(stride.z, to_last.z, next.z)};
  const Float exit = min_component(exits);
  Int last = 0;
  VOXLUME_UNROLL
  for (int i = 0; i < 3; ++i) {
    last = add_where(x[i] < exit, add_where(y[i] < exit, add_where(z[i] < exit, last, 4), 16), 1);
  }

  const CellSet xy = staircase<1, 16>(x, y), xz = staircase<1, 4>(x, z), yz = staircase<16, 4>(y, z);
  const CellSet way{xy.low & xz.low & yz.low, xy.high & xz.low & yz.high};
  const CellSet voxels = from_cell(mirrored({brick.word(0), brick.word(1)}, walk.flip), cell_in_brick(local));
  const Mask in_high = has_none(way.low, voxels.low);
  const Int half = select(in_high, way.high, way.low), met = half & select(in_high, voxels.high, voxels.low);
  const Int bit = met & (0 - met);
  // The exponent of the lowest bit; with no bit, it wraps to a number past every cell.
  const Int first = add_where(in_high, ((bits_of(to_float(bit)) >> 23) - 127) & 255, 32);
  const Mask missed = last < first;

  const Int before = select(has_any(bit, half << 1), step_x, select(has_any(bit, half << 4), step_z, step_y));
  const Int reached = min(first, last);
  const Cell cell = walk.cell + (Cell{reached, reached >> 4, reached >> 2} & 3);
  const Earliest side(exits);
  walk.move(walk.walking() & !is_empty(brick), select(missed, side.replace((walk.cell & ~3) + 4, cell), cell),
            select(missed, side.step(), select(first == 0, walk.state, before) | walk_hit));
}

}  // namespace voxlume::VOXLUME_TARGET
