#pragma once

#include "lanes/lanes.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Appends the chosen lanes of packets to arrays of packets, leaving no gaps. A packet is any struct of
/// `Float` and `Int`. An array may be packed into itself, front to back.
class Packer {
 public:
  /// The arrays hold `size` items, which this advances.
  VOXLUME_KERNEL Packer(int& size, Mask keep)
      : from_(permute(compress(lane_index(), keep), (lane_index() - size) & (lane_count - 1))),
        filled_(first_lanes(size % lane_count)),
        begin_(size / lane_count),
        end_((size + count(keep) - (any(keep) ? 1 : 0)) / lane_count) {
    size += count(keep);
  }

  /// The array's items may hold more after their `Packet`.
  template <class Packet, class Item>
  VOXLUME_KERNEL void append(Item* array, const Packet& packet) const {
    const auto* source = reinterpret_cast<const Float*>(&packet);
    auto* begin = reinterpret_cast<Float*>(array + begin_);
    auto* end = reinterpret_cast<Float*>(array + end_);
    VOXLUME_UNROLL
    for (std::size_t i = 0; i < sizeof(Packet) / sizeof(Float); ++i) {
      // Both stores always happen, so that no branch is mispredicted; where they meet, the second wins.
      const Float moved = permute(source[i], from_), merged = select(filled_, begin[i], moved);
      end[i] = moved;
      begin[i] = merged;
    }
  }

 private:
  Int from_;
  Mask filled_;
  int begin_, end_;
};

}  // namespace voxlume::VOXLUME_TARGET
