/// `Float`, `Int` and `Mask`: one value in each lane of the target. A plain number is the same in every lane.
#pragma once

#include "lanes/bits.hpp"

#if defined(VOXLUME_ONE_LANE)
#include "lanes/one_lane.hpp"
#else
#include "lanes/many_lanes.hpp"
#endif

namespace voxlume::VOXLUME_TARGET {

VOXLUME_KERNEL Mask operator>(Float a, Float b) { return b < a; }
VOXLUME_KERNEL Mask operator>=(Float a, Float b) { return b <= a; }
VOXLUME_KERNEL Mask operator!=(Float a, Float b) { return !(a == b); }
VOXLUME_KERNEL Mask operator>(Int a, Int b) { return b < a; }
VOXLUME_KERNEL Mask operator>=(Int a, Int b) { return !(a < b); }
VOXLUME_KERNEL Mask operator!=(Int a, Int b) { return !(a == b); }

VOXLUME_KERNEL Mask first_lanes(int n) { return lane_index() < n; }
VOXLUME_KERNEL Mask no_lanes() { return Int(0) == 1; }
VOXLUME_KERNEL Mask all_lanes() { return Int(0) == 0; }

/// How many packets of lanes hold `n` items.
constexpr int packets_for(int n) { return (n + lane_count - 1) / lane_count; }

VOXLUME_KERNEL Float permute(Float a, Int from) { return float_from_bits(permute(bits_of(a), from)); }
VOXLUME_KERNEL Float compress(Float a, Mask m) { return float_from_bits(compress(bits_of(a), m)); }

/// For any struct of `Float` and `Int`.
template <class Packet>
  requires(sizeof(Packet) > 3 * sizeof(Float))
VOXLUME_KERNEL Packet select(Mask m, const Packet& a, Packet b) {
#if defined(VOXLUME_ONE_LANE)
  return any(m) ? a : b;
#else
  VOXLUME_UNROLL
  for (std::size_t i = 0; i < sizeof(Packet) / sizeof(Float); ++i) {
    Float& word = reinterpret_cast<Float*>(&b)[i];
    word = select(m, reinterpret_cast<const Float*>(&a)[i], word);
  }
  return b;
#endif
}

/// One lane of a value in memory.
VOXLUME_KERNEL float& lane(Float& a, int i) { return reinterpret_cast<float*>(&a)[i]; }
VOXLUME_KERNEL std::int32_t& lane(Int& a, int i) { return reinterpret_cast<std::int32_t*>(&a)[i]; }
VOXLUME_KERNEL float lane(const Float& a, int i) { return reinterpret_cast<const float*>(&a)[i]; }
VOXLUME_KERNEL std::int32_t lane(const Int& a, int i) { return reinterpret_cast<const std::int32_t*>(&a)[i]; }

}  // namespace voxlume::VOXLUME_TARGET
