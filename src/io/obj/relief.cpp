#include "io/obj/relief.hpp"

#include <cmath>

#include "base/parallel.hpp"

namespace voxlume::io::obj {

bool is_normal_map(const Bitmap& bitmap) {
  Double3 sum;
  for (const Rgba8 texel : bitmap.pixels) sum = sum + Double3(Int3{texel.r, texel.g, texel.b});
  const Double3 mean = sum / (127.5 * static_cast<double>(bitmap.pixels.size())) - Double3{1, 1, 1};
  return mean.z > 0.5 && std::hypot(mean.x, mean.y) < mean.z;
}

Bitmap normals_of_heights(const Bitmap& heights) {
  constexpr float depth = 0.01f;
  const int columns = heights.width, rows = heights.height;
  const auto height = [&](int x, int y) {
    const Rgba8 texel = heights.at((x + columns) % columns, (y + rows) % rows);
    return depth * static_cast<float>(texel.r + texel.g + texel.b) / (3 * 255);
  };
  const auto byte = [](float v) { return static_cast<std::uint8_t>(std::lround(127.5f * (v + 1))); };
  Bitmap normals(columns, rows);
  parallel_for(rows, 16, [&](std::size_t row) {
    const int y = static_cast<int>(row);
    for (int x = 0; x < columns; ++x) {
      // Rows run downward, and green points upward.
      const Float3 normal =
          normalize(Float3{(height(x - 1, y) - height(x + 1, y)) * static_cast<float>(columns),
                           (height(x, y + 1) - height(x, y - 1)) * static_cast<float>(rows), 2});
      normals.at(x, y) = {byte(normal.x), byte(normal.y), byte(normal.z)};
    }
  });
  return normals;
}

}  // namespace voxlume::io::obj
