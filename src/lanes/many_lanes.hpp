/// The lane types over Highway. `one_lane.hpp` has the same operations and says what each means.
#pragma once

#include <hwy/highway.h>

#include <concepts>
#include <cstdint>

#include "lanes/target.hpp"

namespace voxlume::VOXLUME_TARGET {

namespace hn = hwy::HWY_NAMESPACE;
using FloatTag = hn::ScalableTag<float>;
using IntTag = hn::ScalableTag<std::int32_t>;
using UnsignedTag = hn::ScalableTag<std::uint32_t>;

inline constexpr int lane_count = HWY_LANES(float);

struct Mask {
  hn::Mask<FloatTag> v;
};

struct Float {
  hn::Vec<FloatTag> v;
  Float() = default;
  VOXLUME_KERNEL Float(hn::Vec<FloatTag> lanes) : v(lanes) {}
  VOXLUME_KERNEL Float(std::same_as<float> auto x) : v(hn::Set(FloatTag(), x)) {}
};

struct Int {
  hn::Vec<IntTag> v;
  Int() = default;
  VOXLUME_KERNEL Int(hn::Vec<IntTag> lanes) : v(lanes) {}
  VOXLUME_KERNEL Int(WholeNumber auto x) : v(hn::Set(IntTag(), static_cast<std::int32_t>(x))) {}
};

VOXLUME_KERNEL hn::Vec<UnsignedTag> as_unsigned(Int a) { return hn::BitCast(UnsignedTag(), a.v); }

VOXLUME_KERNEL Mask operator&(Mask a, Mask b) { return {hn::And(a.v, b.v)}; }
VOXLUME_KERNEL Mask operator|(Mask a, Mask b) { return {hn::Or(a.v, b.v)}; }
VOXLUME_KERNEL Mask operator!(Mask a) { return {hn::Not(a.v)}; }
VOXLUME_KERNEL bool any(Mask m) { return !hn::AllFalse(FloatTag(), m.v); }
VOXLUME_KERNEL bool all(Mask m) { return hn::AllTrue(FloatTag(), m.v); }
VOXLUME_KERNEL unsigned lane_bits(Mask m) {
#if HWY_TARGET <= HWY_AVX3
  return m.v.raw;
#else
  std::uint8_t bytes[8];
  hn::StoreMaskBits(FloatTag(), m.v, bytes);
  return bytes[0];
#endif
}
VOXLUME_KERNEL int count(Mask m) { return __builtin_popcount(lane_bits(m)); }
VOXLUME_KERNEL int first_lane(Mask m) { return __builtin_ctz(lane_bits(m) | 1u << (lane_count - 1)); }

VOXLUME_KERNEL Float operator+(Float a, Float b) { return hn::Add(a.v, b.v); }
VOXLUME_KERNEL Float operator-(Float a, Float b) { return hn::Sub(a.v, b.v); }
VOXLUME_KERNEL Float operator*(Float a, Float b) { return hn::Mul(a.v, b.v); }
VOXLUME_KERNEL Float operator/(Float a, Float b) { return hn::Div(a.v, b.v); }
VOXLUME_KERNEL Float operator-(Float a) { return hn::Neg(a.v); }
VOXLUME_KERNEL Mask operator<(Float a, Float b) { return {hn::Lt(a.v, b.v)}; }
VOXLUME_KERNEL Mask operator<=(Float a, Float b) { return {hn::Le(a.v, b.v)}; }
VOXLUME_KERNEL Mask operator==(Float a, Float b) { return {hn::Eq(a.v, b.v)}; }
VOXLUME_KERNEL Float select(Mask m, Float a, Float b) { return hn::IfThenElse(m.v, a.v, b.v); }
VOXLUME_KERNEL Float min(Float a, Float b) { return hn::Min(a.v, b.v); }
VOXLUME_KERNEL Float max(Float a, Float b) { return hn::Max(a.v, b.v); }
VOXLUME_KERNEL Float abs(Float a) { return hn::Abs(a.v); }
VOXLUME_KERNEL Float sqrt(Float a) { return hn::Sqrt(a.v); }
VOXLUME_KERNEL Float floor(Float a) { return hn::Floor(a.v); }
VOXLUME_KERNEL Float mul_add(Float a, Float b, Float c) { return hn::MulAdd(a.v, b.v, c.v); }
VOXLUME_KERNEL Float rounded_product(Float a, Float b) {
  Float product = a * b;
  asm("" : "+v"(product.v.raw));
  return product;
}

VOXLUME_KERNEL Int operator+(Int a, Int b) { return hn::Add(a.v, b.v); }
VOXLUME_KERNEL Int operator-(Int a, Int b) { return hn::Sub(a.v, b.v); }
VOXLUME_KERNEL Int operator*(Int a, Int b) { return hn::Mul(a.v, b.v); }
VOXLUME_KERNEL Int operator&(Int a, Int b) { return hn::And(a.v, b.v); }
VOXLUME_KERNEL Int operator|(Int a, Int b) { return hn::Or(a.v, b.v); }
VOXLUME_KERNEL Int operator^(Int a, Int b) { return hn::Xor(a.v, b.v); }
VOXLUME_KERNEL Int operator<<(Int a, int n) { return hn::ShiftLeftSame(a.v, n); }
VOXLUME_KERNEL Int operator>>(Int a, int n) { return hn::ShiftRightSame(a.v, n); }
VOXLUME_KERNEL Int unsigned_shift(Int a, int n) {
  return hn::BitCast(IntTag(), hn::ShiftRightSame(as_unsigned(a), n));
}
/// From AVX2 up, the instructions already give 0 for a count that is out of range.
VOXLUME_KERNEL Int shifted(hn::Vec<UnsignedTag> result, [[maybe_unused]] Int n) {
#if HWY_TARGET > HWY_AVX2
  result = hn::IfThenElseZero(hn::Eq(as_unsigned(n & ~31), hn::Zero(UnsignedTag())), result);
#endif
  return hn::BitCast(IntTag(), result);
}
VOXLUME_KERNEL Int shift_left(Int a, Int n) { return shifted(hn::Shl(as_unsigned(a), as_unsigned(n)), n); }
VOXLUME_KERNEL Int shift_right(Int a, Int n) { return shifted(hn::Shr(as_unsigned(a), as_unsigned(n)), n); }
VOXLUME_KERNEL Int rotate_right(Int a, Int n) {
#if HWY_TARGET <= HWY_AVX3
  return hn::Vec<IntTag>{_mm512_rorv_epi32(a.v.raw, n.v.raw)};
#else
  return shift_right(a, n & 31) | shift_left(a, (0 - n) & 31);
#endif
}
VOXLUME_KERNEL Mask operator<(Int a, Int b) { return {hn::RebindMask(FloatTag(), hn::Lt(a.v, b.v))}; }
VOXLUME_KERNEL Mask operator==(Int a, Int b) { return {hn::RebindMask(FloatTag(), hn::Eq(a.v, b.v))}; }
VOXLUME_KERNEL Mask has_any(Int a, Int bits) {
#if HWY_TARGET <= HWY_AVX3
  return {{_mm512_test_epi32_mask(a.v.raw, bits.v.raw)}};
#else
  return !((a & bits) == 0);
#endif
}
VOXLUME_KERNEL Mask has_none(Int a, Int bits) {
#if HWY_TARGET <= HWY_AVX3
  return {{_mm512_testn_epi32_mask(a.v.raw, bits.v.raw)}};
#else
  return (a & bits) == 0;
#endif
}
VOXLUME_KERNEL Int select(Mask m, Int a, Int b) {
  return hn::IfThenElse(hn::RebindMask(IntTag(), m.v), a.v, b.v);
}
#if HWY_TARGET <= HWY_AVX3
VOXLUME_KERNEL Int add_where(Mask m, Int a, Int b) { return select(m, a + b, a); }
VOXLUME_KERNEL Int flip_where(Mask m, Int a, Int b) { return select(m, a ^ b, a); }
#else
VOXLUME_KERNEL Int add_where(Mask m, Int a, Int b) {
  return a + hn::IfThenElseZero(hn::RebindMask(IntTag(), m.v), b.v);
}
VOXLUME_KERNEL Int flip_where(Mask m, Int a, Int b) {
  return a ^ hn::IfThenElseZero(hn::RebindMask(IntTag(), m.v), b.v);
}
#endif
VOXLUME_KERNEL Int min(Int a, Int b) { return hn::Min(a.v, b.v); }
VOXLUME_KERNEL Int max(Int a, Int b) { return hn::Max(a.v, b.v); }

VOXLUME_KERNEL Int bits_of(Float a) { return hn::BitCast(IntTag(), a.v); }
VOXLUME_KERNEL Float float_from_bits(Int a) { return hn::BitCast(FloatTag(), a.v); }
VOXLUME_KERNEL Float to_float(Int a) { return hn::ConvertTo(FloatTag(), a.v); }
/// Highway's conversion saturates, at a cost that the voxel walk feels.
VOXLUME_KERNEL Int floor_to_int(Float a) {
#if HWY_TARGET <= HWY_AVX3
  return hn::Vec<IntTag>{_mm512_cvt_roundps_epi32(a.v.raw, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC)};
#elif HWY_TARGET == HWY_AVX2
  return hn::Vec<IntTag>{_mm256_cvttps_epi32(floor(a).v.raw)};
#elif HWY_TARGET == HWY_SSE4
  return hn::Vec<IntTag>{_mm_cvttps_epi32(floor(a).v.raw)};
#else
  return hn::ConvertTo(IntTag(), floor(a).v);
#endif
}

alignas(64) inline constexpr std::int32_t lane_numbers[16] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                              8, 9, 10, 11, 12, 13, 14, 15};
VOXLUME_KERNEL Int lane_index() { return hn::Load(IntTag(), lane_numbers); }
VOXLUME_KERNEL float first(Float a) { return hn::GetLane(a.v); }
VOXLUME_KERNEL int first(Int a) { return hn::GetLane(a.v); }
VOXLUME_KERNEL Float min_of_lanes(Float a) { return hn::MinOfLanes(FloatTag(), a.v); }
VOXLUME_KERNEL Float max_of_lanes(Float a) { return hn::MaxOfLanes(FloatTag(), a.v); }
VOXLUME_KERNEL Int permute(Int a, Int from) {
  return hn::TableLookupLanes(a.v, hn::IndicesFromVec(IntTag(), from.v));
}

#if HWY_TARGET <= HWY_AVX3
/// Merges into its source, because on Zen the zeroing form waits for whatever its destination held.
VOXLUME_KERNEL Int compress(Int a, Mask m) {
  return hn::Vec<IntTag>{_mm512_mask_compress_epi32(a.v.raw, m.v.raw, a.v.raw)};
}
#else
/// For each mask, the lanes that are set. Highway 1.0 copies its own table to the stack at every call.
struct CompressTable {
  alignas(64) std::int32_t from[1 << lane_count][lane_count] = {};
  constexpr CompressTable() {
    for (int bits = 0; bits < 1 << lane_count; ++bits) {
      for (int lane = 0, kept = 0; lane < lane_count; ++lane) {
        if ((bits >> lane & 1) != 0) from[bits][kept++] = lane;
      }
    }
  }
};
inline constexpr CompressTable compress_table;
VOXLUME_KERNEL Int compress(Int a, Mask m) {
  return permute(a, hn::Load(IntTag(), compress_table.from[lane_bits(m)]));
}
#endif

VOXLUME_KERNEL Float load(const float* p) { return hn::LoadU(FloatTag(), p); }
VOXLUME_KERNEL Int load(const std::int32_t* p) { return hn::LoadU(IntTag(), p); }
VOXLUME_KERNEL Int load(const std::uint8_t* p) {
  return hn::PromoteTo(IntTag(), hn::LoadU(hn::Rebind<std::uint8_t, IntTag>(), p));
}
VOXLUME_KERNEL void store(float* p, Float a) { hn::StoreU(a.v, FloatTag(), p); }
VOXLUME_KERNEL void store(std::int32_t* p, Int a) { hn::StoreU(a.v, IntTag(), p); }
VOXLUME_KERNEL Int gather(const std::int32_t* p, Int index) { return hn::GatherIndex(IntTag(), p, index.v); }

/// An index vector in memory, from where scalar loads are cheaper than the extractions that GCC prefers.
struct SpilledIndices {
  alignas(Int) std::uint32_t at[lane_count];
  VOXLUME_KERNEL explicit SpilledIndices(Int index) {
    hn::Store(as_unsigned(index), UnsignedTag(), at);
    asm("" : "+m"(at));
  }
};

/// Rows `first`, `first + 4`, ..., one in each 128-bit block.
template <class Tag>
VOXLUME_KERNEL hn::Vec<Tag> load_rows(Tag tag, const float* p, const std::uint32_t* first) {
  constexpr int half = hn::MaxLanes(Tag()) / 2;
  if constexpr (half == 2) {
    return hn::LoadU(tag, p + std::size_t{*first} * 2);
  } else {
    return hn::Combine(tag, load_rows(hn::Half<Tag>(), p, first + half),
                       load_rows(hn::Half<Tag>(), p, first));
  }
}

/// Loading rows and transposing them takes as long as one gather instruction, and yields four times as much.
VOXLUME_KERNEL void gather_rows(const float* p, Int row, Float* columns) {
  const SpilledIndices rows(row + row);  // An address can scale by 8 for free, but not by 16.
  const FloatTag tag;
  const hn::ScalableTag<std::uint64_t> pairs;
  const auto a = load_rows(tag, p, rows.at), b = load_rows(tag, p, rows.at + 1);
  const auto c = load_rows(tag, p, rows.at + 2), d = load_rows(tag, p, rows.at + 3);
  const auto ab_low = hn::BitCast(pairs, hn::InterleaveLower(tag, a, b));
  const auto cd_low = hn::BitCast(pairs, hn::InterleaveLower(tag, c, d));
  const auto ab_high = hn::BitCast(pairs, hn::InterleaveUpper(tag, a, b));
  const auto cd_high = hn::BitCast(pairs, hn::InterleaveUpper(tag, c, d));
  columns[0] = hn::BitCast(tag, hn::InterleaveLower(pairs, ab_low, cd_low));
  columns[1] = hn::BitCast(tag, hn::InterleaveUpper(pairs, ab_low, cd_low));
  columns[2] = hn::BitCast(tag, hn::InterleaveLower(pairs, ab_high, cd_high));
  columns[3] = hn::BitCast(tag, hn::InterleaveUpper(pairs, ab_high, cd_high));
}

VOXLUME_KERNEL void store_rows(float* p, Int row, Mask mask, const Float* columns) {
  const SpilledIndices rows(row);
  alignas(Float) float values[4 * lane_count];
  hn::StoreInterleaved4(columns[0].v, columns[1].v, columns[2].v, columns[3].v, FloatTag(), values);
  float unwanted[4];  // Cheaper than a branch for each lane.
  const unsigned bits = lane_bits(mask);
  VOXLUME_UNROLL
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    float* to = p + std::size_t{rows.at[lane]} * 4;
    asm("" : "+r"(to));
    __builtin_memcpy((bits >> lane & 1) != 0 ? to : unwanted, values + 4 * lane, sizeof unwanted);
  }
}

VOXLUME_KERNEL void add_to_rows(float* p, Int row, Float x, Float y, Float z, Float w) {
  const SpilledIndices rows(row);
  alignas(Float) float values[4 * lane_count];
  hn::StoreInterleaved4(x.v, y.v, z.v, w.v, FloatTag(), values);
  const hn::FixedTag<float, 4> four;
  VOXLUME_UNROLL
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    float* sum = p + std::size_t{rows.at[lane]} * 4;
    hn::StoreU(hn::Add(hn::LoadU(four, sum), hn::Load(four, values + 4 * lane)), four, sum);
  }
}

}  // namespace voxlume::VOXLUME_TARGET
