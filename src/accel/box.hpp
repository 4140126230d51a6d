#pragma once

#include <cstdint>
#include <limits>

#include "layout/basic.hpp"

namespace voxlume::accel {

/// x, y, z and a spare, in the compiler's portable vectors.
using Float4 = float __attribute__((vector_size(16)));
using Int4 = std::int32_t __attribute__((vector_size(16)));

inline Float4 min(Float4 a, Float4 b) { return a < b ? a : b; }
inline Float4 max(Float4 a, Float4 b) { return a > b ? a : b; }
inline Float4 to_float4(const layout::Triple& p) { return Float4{p.x, p.y, p.z, 0}; }

inline layout::Triple to_triple(Float4 p) { return {p[0], p[1], p[2]}; }

struct Box {
  static constexpr float far = std::numeric_limits<float>::infinity();
  Float4 lower{far, far, far, far}, upper{-far, -far, -far, -far};

  void extend(const Box& other) { *this = {min(lower, other.lower), max(upper, other.upper)}; }
  void extend(Float4 point) { extend({point, point}); }
  [[nodiscard]] Float4 twice_center() const { return lower + upper; }

  /// Half the surface area. In double precision, so that it neither overflows nor vanishes.
  [[nodiscard]] double area() const {
    const Float4 d = upper - lower;
    return double{d[0]} * (d[1] + d[2]) + double{d[1]} * d[2];
  }

  /// More than the rounding of any test against it or what it holds.
  [[nodiscard]] float rounding() const {
    const Float4 size = max(-lower, upper);
    return (size[0] + size[1] + size[2]) * 0x1p-21f;
  }
  [[nodiscard]] Box padded() const { return {lower - rounding(), upper + rounding()}; }
};

inline Box to_box(const layout::Box& box) { return {to_float4(box.lower), to_float4(box.upper)}; }

}  // namespace voxlume::accel
