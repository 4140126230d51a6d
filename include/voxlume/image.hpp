#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <voxlume/math.hpp>

namespace voxlume {

/// Pixels in rows from the top.
template <class Pixel>
struct Raster {
  int width = 0, height = 0;
  std::vector<Pixel> pixels;

  Raster() = default;
  Raster(int columns, int rows, Pixel fill = {})
      : width(columns), height(rows), pixels(static_cast<std::size_t>(columns) * rows, fill) {}

  Pixel& at(int x, int y) { return pixels[static_cast<std::size_t>(y) * width + x]; }
  [[nodiscard]] const Pixel& at(int x, int y) const {
    return pixels[static_cast<std::size_t>(y) * width + x];
  }
};

/// Eight bits a channel; alpha is linear and not premultiplied.
struct Rgba8 {
  std::uint8_t r = 0, g = 0, b = 0, a = 255;
  bool operator==(const Rgba8&) const = default;
};

/// Linear radiance.
using Image = Raster<Color>;

/// A texture, or a picture ready for a screen.
using Bitmap = Raster<Rgba8>;

}  // namespace voxlume
