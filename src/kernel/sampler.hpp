/// Low-discrepancy random numbers: a function of seed, pixel, sample and dimension alone.
#pragma once

#include "lanes/vector.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Wellons's lowbias32.
VOXLUME_KERNEL Int hash(Int x) {
  x = (x ^ unsigned_shift(x, 16)) * 0x7feb352du;
  x = (x ^ unsigned_shift(x, 15)) * 0x846ca68bu;
  return x ^ unsigned_shift(x, 16);
}

/// The high 24 bits as a number in [0, 1).
VOXLUME_KERNEL Float to_unit(Int bits) { return to_float(unsigned_shift(bits, 8)) * 0x1p-24f; }

/// Makes `u` uniform in [0, 1) again, once it is known to be `below` `split` or not.
VOXLUME_KERNEL Float rescale(Float u, Float split, Mask below) {
  return min(select(below, u, u - split) / select(below, split, 1.0f - split), 1 - 0x1p-24f);
}

/// Keeps one of a stream of offers, in proportion to their weights, by one uniform number.
struct Lottery {
  Float u;
  Float total = 0.0f;

  /// Whether this one takes the place of the last that was kept.
  VOXLUME_KERNEL Mask offer(Float weight) {
    total = total + weight;
    const Float chance = weight / max(total, 1e-37f);
    const Mask take = u < chance;
    u = rescale(u, chance, take);
    return take;
  }
};

VOXLUME_KERNEL Int reverse_bits(Int x) {
  x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
  x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
  x = (x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f);
  x = (x & 0x00ff00ff) << 8 | (x >> 8 & 0x00ff00ff);
  return rotate_right(x, 16);
}

/// A point of the unit square, with 32 bits on each axis.
struct RandomPair {
  Int x, y;
  [[nodiscard]] VOXLUME_KERNEL Vec2 unit() const { return {to_unit(x), to_unit(y)}; }
};

/// Each pair of dimensions is Sobol's first two, in an order of its own (Burley 2020) and with a random
/// digital shift. With the index kept reversed, no draw needs a reversal.
struct Sampler {
  Int key;
  Int reversed_index;

  /// Part `i` of this sample when it is split in 2^bits, which are stratified with each other too.
  [[nodiscard]] VOXLUME_KERNEL Sampler split(int bits, int i) const {
    return {key, unsigned_shift(reversed_index, bits) | rotate_right(i, bits)};
  }

  [[nodiscard]] VOXLUME_KERNEL RandomPair pair(int dimension) const {
    const Int seed = hash(key + 0x9e3779b9u * static_cast<std::uint32_t>(dimension));
    // A permutation in which each bit depends only on the bits below it (Laine and Karras 2011).
    Int x = reversed_index ^ reversed_index * 0x3d20adeau;
    x = (x + seed) * (unsigned_shift(seed, 16) | 1);
    x = x ^ x * 0x05526c56u;
    x = x ^ x * 0x53a22864u;
    // The second dimension is the first times Pascal's triangle modulo 2.
    Int y = x ^ x << 16;
    y = y ^ (y & 0x00ff00ff) << 8;
    y = y ^ (y & 0x0f0f0f0f) << 4;
    y = y ^ (y & 0x33333333) << 2;
    y = y ^ (y & 0x55555555) << 1;
    const Int shift = hash(seed);
    return {x ^ shift, y ^ (rotate_right(shift, 16) * 0x9e3779b9u)};
  }
};

VOXLUME_KERNEL Sampler make_sampler(std::uint32_t seed, Int pixel_x, Int pixel_y, Int sample) {
  return {hash(hash(pixel_x | pixel_y << 16) ^ seed), reverse_bits(sample)};
}

}  // namespace voxlume::VOXLUME_TARGET
