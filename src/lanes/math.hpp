/// Functions of `Float`, as polynomials that are the same on every target.
#pragma once

#include "lanes/lanes.hpp"

namespace voxlume::VOXLUME_TARGET {

inline constexpr float pi = 3.14159265358979f;  // NOLINT(modernize-use-std-numbers)
inline constexpr float inv_pi = 1 / pi;

VOXLUME_KERNEL Float square(Float a) { return a * a; }
/// NaN becomes `low`.
VOXLUME_KERNEL Float clamp(Float a, Float low, Float high) { return min(max(a, low), high); }
VOXLUME_KERNEL Int clamp(Int a, Int low, Int high) { return min(max(a, low), high); }
VOXLUME_KERNEL Float saturate(Float a) { return clamp(a, 0.0f, 1.0f); }
VOXLUME_KERNEL Float safe_sqrt(Float a) { return sqrt(max(a, 0.0f)); }
VOXLUME_KERNEL Float mix(Float a, Float b, Float t) { return a + (b - a) * t; }
/// `a`, negated where the sign bit of `sign` is set.
VOXLUME_KERNEL Float times_sign(Float a, Float sign) {
  return float_from_bits(bits_of(a) ^ (bits_of(sign) & INT32_MIN));
}

/// a b - c d, right to the last digits even where the products nearly cancel.
VOXLUME_KERNEL Float difference_of_products(Float a, Float b, Float c, Float d) {
#if defined(__FMA__) || defined(__CUDACC__)
  const Float cd = rounded_product(c, d);  // Kahan.
  return mul_add(a, b, -cd) + mul_add(-c, d, cd);
#else
  // Products of the high twelve bits are exact, and what is left is small (Dekker).
  const auto high = [](Float x) VOXLUME_LAMBDA { return float_from_bits(bits_of(x) & ~0xfff); };
  const auto rest = [&](Float x, Float y)
                        VOXLUME_LAMBDA { return high(x) * (y - high(y)) + (x - high(x)) * y; };
  return (high(a) * high(b) - high(c) * high(d)) + (rest(a, b) - rest(c, d));
#endif
}

/// c0 + c1 x + c2 x^2 + ...
VOXLUME_KERNEL Float polynomial(Float /*x*/, float c0) { return c0; }
template <class... Rest>
VOXLUME_KERNEL Float polynomial(Float x, float c0, float c1, Rest... rest) {
  return mul_add(polynomial(x, c1, rest...), x, c0);
}

struct SineCosine {
  Float sine, cosine;
};

/// Of an angle in whole turns; within 1e-6.
VOXLUME_KERNEL SineCosine sincos_turns(Float turns) {
  const Float halves = floor(turns * 2.0f + 0.5f);
  const Float x = (turns * 2.0f - halves) * pi, x2 = x * x;
  const Float sign = float_from_bits(floor_to_int(halves) << 31);
  const Float sine =
      x * polynomial(x2, 1.0f, -1.0f / 6, 1.0f / 120, -1.0f / 5040, 1.0f / 362880, -1.0f / 39916800);
  const Float cosine =
      polynomial(x2, 1.0f, -0.5f, 1.0f / 24, -1.0f / 720, 1.0f / 40320, -1.0f / 3628800, 1.0f / 479001600);
  return {times_sign(sine, sign), times_sign(cosine, sign)};
}

/// In radians; within 2e-6.
VOXLUME_KERNEL Float atan2(Float y, Float x) {
  const Float ratio = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), 1e-30f);
  // atan(r) = pi / 8 + atan((r - k) / (1 + r k)) with k = tan(pi / 8), where the series converges quickly.
  const Float r = (ratio - 0.41421356f) / (1.0f + ratio * 0.41421356f);
  const Float small = pi / 8 + r * polynomial(r * r, 1.0f, -1.0f / 3, 0.2f, -1.0f / 7, 1.0f / 9, -1.0f / 11);
  const Float acute = select(abs(y) > abs(x), pi / 2 - small, small);
  return times_sign(select(x < 0.0f, pi - acute, acute), y);
}

/// For positive, normal `x`; within 1e-6 of the larger of the result and 1.
VOXLUME_KERNEL Float log2(Float x) {
  const Int exponent = (bits_of(x) - 0x3f3504f3) >> 23;  // Leaves a mantissa from sqrt(1/2) to sqrt(2).
  const Float mantissa = float_from_bits(bits_of(x) - (exponent << 23));
  const Float z = (mantissa - 1.0f) / (mantissa + 1.0f);
  return to_float(exponent) + z * 2.88539008f * polynomial(z * z, 1.0f, 1.0f / 3, 0.2f, 1.0f / 7);
}

/// Within 1e-6 of itself; `x` is clamped to +-126.
VOXLUME_KERNEL Float exp2(Float x) {
  const Float clamped = clamp(x, -126.0f, 126.0f), whole = floor(clamped + 0.5f);
  const Float rest = polynomial((clamped - whole) * 0.69314718f, 1.0f, 1.0f, 0.5f, 1.0f / 6, 1.0f / 24,
                                1.0f / 120, 1.0f / 720);
  return rest * float_from_bits((floor_to_int(whole) + 127) << 23);
}

VOXLUME_KERNEL Float exp(Float x) { return exp2(x * 1.44269504f); }
VOXLUME_KERNEL Float log(Float x) { return log2(x) * 0.69314718f; }

/// For `x` from 0 up and positive `y`.
VOXLUME_KERNEL Float pow(Float x, Float y) { return exp2(log2(max(x, 1e-37f)) * y); }

}  // namespace voxlume::VOXLUME_TARGET
