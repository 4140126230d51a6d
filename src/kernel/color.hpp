#pragma once

#include "lanes/vector.hpp"

namespace voxlume::VOXLUME_TARGET {

VOXLUME_KERNEL Float luminance(Vec3 c) { return dot(c, {0.2126f, 0.7152f, 0.0722f}); }

/// Byte `index` of `bits`, from 0 to 1.
VOXLUME_KERNEL Float unpack_byte(Int bits, int index) {
  return to_float(bits >> 8 * index & 255) * (1.0f / 255);
}

/// The polynomial is within 0.02% of the curve's power law, and exact for white.
VOXLUME_KERNEL Float srgb_to_linear(Float v) {
  return select(v <= 0.04045f, v * (1 / 12.92f),
                min(polynomial(v, 0.00085165813f, 0.035396096f, 0.48470023f, 0.86003335f, -0.82533951f,
                               0.79197945f, -0.46598178f, 0.11836051f),
                    1.0f));
}

VOXLUME_KERNEL Float linear_to_srgb(Float v) {
  return select(v <= 0.0031308f, v * 12.92f, 1.055f * pow(v, 1 / 2.4f) - 0.055f);
}

VOXLUME_KERNEL Vec3 unpack_srgb(Int bits) {
  return {srgb_to_linear(unpack_byte(bits, 0)), srgb_to_linear(unpack_byte(bits, 1)),
          srgb_to_linear(unpack_byte(bits, 2))};
}

}  // namespace voxlume::VOXLUME_TARGET
