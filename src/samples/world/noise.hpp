/// Seeded noise over the whole world. It takes only integers and the four operations on doubles, and is built
/// with no fused multiply-add, so every compiler and processor gives the same bits.
#pragma once

#include <algorithm>
#include <cstdint>

namespace voxlume::samples {

constexpr double blend(double a, double b, double t) { return a + (b - a) * t; }

/// Rises smoothly from 0 at `from` to 1 at `to`.
constexpr double ramp(double from, double to, double value) {
  const double t = std::clamp((value - from) / (to - from), 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

class Noise {
 public:
  explicit constexpr Noise(std::uint64_t seed) : seed_(stirred(seed + 0x9e3779b97f4a7c15)) {}

  /// One that has nothing to do with this.
  [[nodiscard]] constexpr Noise other(int which) const { return Noise(seed_ + which); }

  [[nodiscard]] constexpr std::uint64_t bits(int x, int y, int z) const {
    return stirred(seed_ + x * 0x9e3779b97f4a7c15 + y * 0xc2b2ae3d27d4eb4f + z * 0xd6e8feb86659fd93);
  }
  /// From 0 to 1, and unrelated to its neighbours.
  [[nodiscard]] constexpr double chance(int x, int y, int z) const {
    return static_cast<int>(bits(x, y, z) >> 40) * 0x1p-24;
  }
  /// From 0 up to, but not including, `count`.
  [[nodiscard]] constexpr int choice(int count, int x, int y, int z) const {
    return static_cast<int>(chance(x, y, z) * count);
  }

  /// Gradient noise with a bump about every unit. It is mostly within 0.5 of 0.
  [[nodiscard]] constexpr double smooth(double x, double z) const {
    // The shift keeps the origin, where gradient noise is 0, from being alike in every world.
    const Step u(x + 0.37), v(z + 0.61);
    const auto corner = [&](int i, int k) {
      const std::uint64_t slopes = bits(u.whole + i, 0, v.whole + k);
      return slope(slopes, 0) * (u.part - i) + slope(slopes, 1) * (v.part - k);
    };
    return blend(blend(corner(0, 0), corner(1, 0), u.eased), blend(corner(0, 1), corner(1, 1), u.eased),
                 v.eased);
  }

  [[nodiscard]] constexpr double smooth(double x, double y, double z) const {
    const Step u(x + 0.37), w(y + 0.19), v(z + 0.61);
    const auto row = [&](int j, int k) {
      const auto corner = [&](int i) {
        const std::uint64_t slopes = bits(u.whole + i, w.whole + j, v.whole + k);
        return slope(slopes, 0) * (u.part - i) + slope(slopes, 1) * (v.part - k) +
               slope(slopes, 2) * (w.part - j);
      };
      return blend(corner(0), corner(1), u.eased);
    };
    return blend(blend(row(0, 0), row(1, 0), w.eased), blend(row(0, 1), row(1, 1), w.eased), v.eased);
  }

  /// The sum of `shape` over octaves of noise, each half as large and strong, and turned to hide the lattice.
  [[nodiscard]] constexpr double layered(double x, double z, int octaves, const auto& shape) const {
    double sum = 0, strength = 1;
    for (int octave = 0; octave < octaves; ++octave, strength /= 2) {
      sum += strength * shape(smooth(x, z));
      const double turned = 1.6 * x + 1.2 * z + 17.3;
      z = 1.6 * z - 1.2 * x;
      x = turned;
    }
    return sum;
  }
  [[nodiscard]] constexpr double layered(double x, double z, int octaves) const {
    return layered(x, z, octaves, [](double value) { return value; });
  }

 private:
  struct Step {
    explicit constexpr Step(double place)
        : whole(static_cast<int>(place) - (place < 0 ? 1 : 0)),
          part(place - whole),
          eased(part * part * (3 - 2 * part)) {}
    int whole;
    double part, eased;
  };

  /// The finaliser of SplitMix64.
  static constexpr std::uint64_t stirred(std::uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
  }

  static constexpr double slope(std::uint64_t bits, int axis) {
    return (static_cast<int>(bits >> 8 * axis & 255) - 127.5) * (1.0 / 96);
  }

  std::uint64_t seed_;
};

}  // namespace voxlume::samples
