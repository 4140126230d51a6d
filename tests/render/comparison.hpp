/// Whether two noisy pictures are of the same thing.
#pragma once

#include <ostream>

#include <voxlume/image.hpp>

namespace voxlume::testing {

/// Each pixel's independent samples.
class Estimate {
 public:
  Estimate(int width, int height) : sums_(width, height) {}

  void add(int x, int y, Double3 sample) {
    Sums& sums = sums_.at(x, y);
    sums = {sums.count + 1, sums.values + sample, sums.squares + sample * sample};
  }

  [[nodiscard]] int width() const { return sums_.width; }
  [[nodiscard]] int height() const { return sums_.height; }
  [[nodiscard]] Double3 mean(int x, int y) const { return sums_.at(x, y).values / sums_.at(x, y).count; }
  /// Of the mean.
  [[nodiscard]] Double3 variance(int x, int y) const {
    const Sums& sums = sums_.at(x, y);
    return max(sums.squares / sums.count - mean(x, y) * mean(x, y), Double3{}) / (sums.count - 1);
  }

 private:
  struct Sums {
    double count = 0;
    Double3 values, squares;
  };
  Raster<Sums> sums_;
};

/// The largest differences in any channel, in standard deviations. A pixel shows what is local, and only the
/// whole shows a small bias.
struct Difference {
  double pixel, tile, whole;

  Difference(const Estimate& a, const Estimate& b)
      : pixel(largest(a, b, 1)),
        tile(largest(a, b, 8)),
        whole(largest(a, b, std::max(a.width(), a.height()))) {}

  /// The more there are of a kind, the larger chance makes the largest.
  [[nodiscard]] bool is_noise() const { return pixel < 6 && tile < 5 && whole < 4; }

  friend std::ostream& operator<<(std::ostream& out, const Difference& d) {
    return out << "deviations: pixel " << d.pixel << ", tile " << d.tile << ", whole " << d.whole;
  }

 private:
  static double largest(const Estimate& a, const Estimate& b, int side) {
    struct Block {
      Double3 a, b, variance;
    };
    Raster<Block> blocks((a.width() + side - 1) / side, (a.height() + side - 1) / side);
    for (int y = 0; y < a.height(); ++y) {
      for (int x = 0; x < a.width(); ++x) {
        Block& sum = blocks.at(x / side, y / side);
        sum = {sum.a + a.mean(x, y), sum.b + b.mean(x, y),
               sum.variance + a.variance(x, y) + b.variance(x, y)};
      }
    }
    double most = 0;
    for (const Block& block : blocks.pixels) {
      if (!is_finite(block.a - block.b)) return Bounds::far;
      for (int c = 0; c < 3; ++c) {
        const double rounding = 1e-4 * block.a[c] + 1e-9;
        most = std::max(most, std::abs(block.a[c] - block.b[c]) / (std::sqrt(block.variance[c]) + rounding));
      }
    }
    return most;
  }
};

}  // namespace voxlume::testing
