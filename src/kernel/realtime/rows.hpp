#pragma once

#include "kernel/path/path.hpp"

namespace voxlume::VOXLUME_TARGET {

template <class Packet>
inline constexpr int rows_of = sizeof(Packet) / sizeof(Float) / 4;

/// Any struct of whole rows of lanes, from rows that are `step` apart.
template <class Packet>
VOXLUME_KERNEL Packet load_record(const float* table, Int row, int step = 1) {
  static_assert(sizeof(Packet) % (4 * sizeof(Float)) == 0);
  Packet packet;
  VOXLUME_UNROLL
  for (int i = 0; i < rows_of<Packet>; ++i)
    gather_rows(table + std::ptrdiff_t{4} * i * step, row, reinterpret_cast<Float*>(&packet) + 4 * i);
  return packet;
}

template <class Packet>
VOXLUME_KERNEL void store_record(float* table, Int row, Mask lanes, const Packet& packet, int step = 1) {
  static_assert(sizeof(Packet) % (4 * sizeof(Float)) == 0);
  VOXLUME_UNROLL
  for (int i = 0; i < rows_of<Packet>; ++i)
    store_rows(table + std::ptrdiff_t{4} * i * step, row, lanes,
               reinterpret_cast<const Float*>(&packet) + 4 * i);
}

/// Calls `visit` with the number of each of these lanes.
template <class Visit>
VOXLUME_KERNEL void each_lane(Mask lanes, Visit visit) {
  for (unsigned left = lane_bits(lanes); left != 0; left &= left - 1) visit(lowest_bit(left));
}

/// Where paths leave what they find. Rows of one kind lie together, one for each pixel in flight. A path's
/// `pixel` names the row that it adds to.
struct Rows {
  float* words;
  int pixels;
  int spare;  ///< A row for idle lanes to add to.

  [[nodiscard]] VOXLUME_KERNEL Int row(Int pixel, int kind) const { return pixel + kind * pixels; }

  VOXLUME_KERNEL void add(Mask lanes, Int row, const Deposit& deposit) const {
    if (lane_count == 1 && !any(lanes)) return;
    const auto& [color, fourth] = deposit;
    add_to_rows(words, select(lanes, row, spare), color.x, color.y, color.z, fourth);
  }

  /// On CUDA, this may miss what the same kernel has written.
  template <class Packet = Deposit>
  [[nodiscard]] VOXLUME_KERNEL Packet get(Int pixel, int kind) const {
    return load_record<Packet>(words, row(pixel, kind), pixels);
  }

  template <class Packet = Deposit>
  VOXLUME_KERNEL void set(Mask lanes, Int pixel, int kind, const Packet& packet) const {
    store_record(words, row(pixel, kind), lanes, packet, pixels);
  }
};

}  // namespace voxlume::VOXLUME_TARGET
