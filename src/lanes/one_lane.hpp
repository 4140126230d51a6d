/// The lane types with one lane: for CUDA, and for the CPU target that runs what CUDA runs.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "lanes/target.hpp"

#if defined(__CUDACC__)
#define VOXLUME_BUILTIN(name) ::name
#else
#define VOXLUME_BUILTIN(name) __builtin_##name
#endif

namespace voxlume::VOXLUME_TARGET {

inline constexpr int lane_count = 1;

/// Never converts to `bool`, so that what compiles here compiles for many lanes.
struct Mask {
  bool v;
};

struct Float {
  float v;
  Float() = default;
  VOXLUME_KERNEL Float(std::same_as<float> auto x) : v(x) {}
};

/// Signed, 32 bits; arithmetic wraps around.
struct Int {
  std::int32_t v;
  Int() = default;
  VOXLUME_KERNEL Int(WholeNumber auto x) : v(static_cast<std::int32_t>(x)) {}
};

VOXLUME_KERNEL std::uint32_t as_unsigned(Int a) { return static_cast<std::uint32_t>(a.v); }

VOXLUME_KERNEL Mask operator&(Mask a, Mask b) { return {a.v && b.v}; }
VOXLUME_KERNEL Mask operator|(Mask a, Mask b) { return {a.v || b.v}; }
VOXLUME_KERNEL Mask operator!(Mask a) { return {!a.v}; }
VOXLUME_KERNEL bool any(Mask m) { return m.v; }
VOXLUME_KERNEL bool all(Mask m) { return m.v; }
/// Bit i is lane i.
VOXLUME_KERNEL unsigned lane_bits(Mask m) { return m.v ? 1 : 0; }
VOXLUME_KERNEL int count(Mask m) { return m.v ? 1 : 0; }
/// The lowest lane that is set, or else the last.
VOXLUME_KERNEL int first_lane(Mask /*m*/) { return 0; }

VOXLUME_KERNEL Float operator+(Float a, Float b) { return a.v + b.v; }
VOXLUME_KERNEL Float operator-(Float a, Float b) { return a.v - b.v; }
VOXLUME_KERNEL Float operator*(Float a, Float b) { return a.v * b.v; }
VOXLUME_KERNEL Float operator/(Float a, Float b) { return a.v / b.v; }
VOXLUME_KERNEL Float operator-(Float a) { return -a.v; }
VOXLUME_KERNEL Mask operator<(Float a, Float b) { return {a.v < b.v}; }
VOXLUME_KERNEL Mask operator<=(Float a, Float b) { return {a.v <= b.v}; }
VOXLUME_KERNEL Mask operator==(Float a, Float b) { return {a.v == b.v}; }
VOXLUME_KERNEL Float select(Mask m, Float a, Float b) { return m.v ? a : b; }
VOXLUME_KERNEL Float abs(Float a) { return VOXLUME_BUILTIN(fabsf)(a.v); }
VOXLUME_KERNEL Float sqrt(Float a) { return VOXLUME_BUILTIN(sqrtf)(a.v); }
VOXLUME_KERNEL Float floor(Float a) { return VOXLUME_BUILTIN(floorf)(a.v); }

// `min` and `max` return `b` if `a` is NaN, and either if `b` is. The compiler may fuse a product into a sum
// or not, as it likes at each place; `rounded_product` and `mul_add` round the same way wherever they stand,
// which watertight edges depend on. `floor_to_int` gives any value at all if the result does not fit.
#if defined(__CUDACC__)
VOXLUME_KERNEL Float min(Float a, Float b) { return fminf(a.v, b.v); }
VOXLUME_KERNEL Float max(Float a, Float b) { return fmaxf(a.v, b.v); }
VOXLUME_KERNEL Float rounded_product(Float a, Float b) { return __fmul_rn(a.v, b.v); }
VOXLUME_KERNEL Float mul_add(Float a, Float b, Float c) { return __fmaf_rn(a.v, b.v, c.v); }
VOXLUME_KERNEL Int floor_to_int(Float a) { return __float2int_rd(a.v); }
#else
VOXLUME_KERNEL Float min(Float a, Float b) { return a.v < b.v ? a : b; }
VOXLUME_KERNEL Float max(Float a, Float b) { return a.v > b.v ? a : b; }
VOXLUME_KERNEL Float rounded_product(Float a, Float b) { return a * b; }
VOXLUME_KERNEL Float mul_add(Float a, Float b, Float c) { return a * b + c; }
VOXLUME_KERNEL Int floor_to_int(Float a) {
  return abs(a).v < 0x1p31f ? static_cast<std::int32_t>(floor(a).v) : INT32_MIN;
}
#endif

VOXLUME_KERNEL Int operator+(Int a, Int b) { return as_unsigned(a) + as_unsigned(b); }
VOXLUME_KERNEL Int operator-(Int a, Int b) { return as_unsigned(a) - as_unsigned(b); }
VOXLUME_KERNEL Int operator*(Int a, Int b) { return as_unsigned(a) * as_unsigned(b); }
VOXLUME_KERNEL Int operator&(Int a, Int b) { return a.v & b.v; }
VOXLUME_KERNEL Int operator|(Int a, Int b) { return a.v | b.v; }
VOXLUME_KERNEL Int operator^(Int a, Int b) { return a.v ^ b.v; }
VOXLUME_KERNEL Int operator<<(Int a, int n) { return as_unsigned(a) << n; }
VOXLUME_KERNEL Int operator>>(Int a, int n) { return a.v >> n; }
/// Shifts right, bringing in zeros.
VOXLUME_KERNEL Int unsigned_shift(Int a, int n) { return as_unsigned(a) >> n; }
/// Both bring in zeros, and give 0 unless `n` is 0 to 31.
VOXLUME_KERNEL Int shift_left(Int a, Int n) { return as_unsigned(n) < 32 ? as_unsigned(a) << n.v : 0; }
VOXLUME_KERNEL Int shift_right(Int a, Int n) { return as_unsigned(n) < 32 ? as_unsigned(a) >> n.v : 0; }
/// By `n` modulo 32.
VOXLUME_KERNEL Int rotate_right(Int a, Int n) {
  return as_unsigned(a) >> (n.v & 31) | as_unsigned(a) << ((0 - n).v & 31);
}
VOXLUME_KERNEL Mask operator<(Int a, Int b) { return {a.v < b.v}; }
VOXLUME_KERNEL Mask operator==(Int a, Int b) { return {a.v == b.v}; }
VOXLUME_KERNEL Mask has_any(Int a, Int bits) { return {(a.v & bits.v) != 0}; }
VOXLUME_KERNEL Mask has_none(Int a, Int bits) { return {(a.v & bits.v) == 0}; }
VOXLUME_KERNEL Int select(Mask m, Int a, Int b) { return m.v ? a : b; }
VOXLUME_KERNEL Int add_where(Mask m, Int a, Int b) { return m.v ? a + b : a; }
VOXLUME_KERNEL Int flip_where(Mask m, Int a, Int b) { return m.v ? a ^ b : a; }
VOXLUME_KERNEL Int min(Int a, Int b) { return a.v < b.v ? a : b; }
VOXLUME_KERNEL Int max(Int a, Int b) { return a.v > b.v ? a : b; }

VOXLUME_KERNEL Int bits_of(Float a) {
  Int bits;
  memcpy(&bits.v, &a.v, sizeof a.v);
  return bits;
}
VOXLUME_KERNEL Float float_from_bits(Int a) {
  Float value;
  memcpy(&value.v, &a.v, sizeof a.v);
  return value;
}
VOXLUME_KERNEL Float to_float(Int a) { return static_cast<float>(a.v); }

VOXLUME_KERNEL Int lane_index() { return 0; }
VOXLUME_KERNEL float first(Float a) { return a.v; }
VOXLUME_KERNEL int first(Int a) { return a.v; }
/// In every lane.
VOXLUME_KERNEL Float min_of_lanes(Float a) { return a; }
VOXLUME_KERNEL Float max_of_lanes(Float a) { return a; }
/// Lane i takes lane `from[i]` of `a`.
VOXLUME_KERNEL Int permute(Int a, Int /*from*/) { return a; }
/// The lanes that are set, in order, followed by zeros or other lanes.
VOXLUME_KERNEL Int compress(Int a, Mask /*m*/) { return a; }

VOXLUME_KERNEL Float load(const float* p) { return *p; }
VOXLUME_KERNEL Int load(const std::int32_t* p) { return *p; }
VOXLUME_KERNEL Int load(const std::uint8_t* p) { return *p; }
VOXLUME_KERNEL void store(float* p, Float a) { *p = a.v; }
VOXLUME_KERNEL void store(std::int32_t* p, Int a) { *p = a.v; }
/// Every lane's index must be valid.
VOXLUME_KERNEL Int gather(const std::int32_t* p, Int index) { return p[index.v]; }

/// Each lane reads one row of a table of four columns. The table may hold any 32-bit values.
VOXLUME_KERNEL void gather_rows(const float* p, Int row, Float* columns) {
#if defined(__CUDACC__)
  const float4 values = __ldg(reinterpret_cast<const float4*>(p) + as_unsigned(row));
  columns[0] = values.x;
  columns[1] = values.y;
  columns[2] = values.z;
  columns[3] = values.w;
#else
  memcpy(static_cast<void*>(columns), p + std::size_t{as_unsigned(row)} * 4, 4 * sizeof(float));
#endif
}

/// Each lane of `mask` writes one row.
VOXLUME_KERNEL void store_rows(float* p, Int row, Mask mask, const Float* columns) {
  if (!mask.v) return;
#if defined(__CUDACC__)
  reinterpret_cast<float4*>(p)[as_unsigned(row)] = {columns[0].v, columns[1].v, columns[2].v, columns[3].v};
#else
  memcpy(p + std::size_t{as_unsigned(row)} * 4, columns, 4 * sizeof(float));
#endif
}

/// Each lane in turn adds to a row of four columns, so lanes may name the same one.
VOXLUME_KERNEL void add_to_rows(float* p, Int row, Float x, Float y, Float z, Float w) {
  float* sum = p + std::size_t{as_unsigned(row)} * 4;
  sum[0] += x.v;
  sum[1] += y.v;
  sum[2] += z.v;
  sum[3] += w.v;
}

}  // namespace voxlume::VOXLUME_TARGET
