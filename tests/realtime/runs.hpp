#pragma once

#include "render/comparison.hpp"

namespace voxlume::testing {

/// Independent pictures of one thing. Reuse and jitter tie the pixels of each together, so the noise of a
/// tile or of the whole is measured between pictures too, and not summed from that of its pixels.
class Runs {
 public:
  Runs(int width, int height) : pixels_(width, height), tiles_((width + 7) / 8, (height + 7) / 8) {}

  void add(const Image& image) {
    add_blocks(pixels_, image, 1);
    add_blocks(tiles_, image, 8);
    add_blocks(whole_, image, std::max(image.width, image.height));
  }

  [[nodiscard]] Difference against(const Runs& other) const {
    Difference difference(pixels_, other.pixels_);
    difference.tile = Difference(tiles_, other.tiles_).pixel;
    difference.whole = Difference(whole_, other.whole_).pixel;
    return difference;
  }

 private:
  static void add_blocks(Estimate& to, const Image& image, int side) {
    Raster<Double3> sums(to.width(), to.height());
    for (int y = 0; y < image.height; ++y) {
      for (int x = 0; x < image.width; ++x)
        sums.at(x / side, y / side) = sums.at(x / side, y / side) + Double3(image.at(x, y));
    }
    for (int y = 0; y < to.height(); ++y) {
      for (int x = 0; x < to.width(); ++x) to.add(x, y, sums.at(x, y));
    }
  }

  Estimate pixels_, tiles_, whole_{1, 1};
};

}  // namespace voxlume::testing
