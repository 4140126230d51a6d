#include "samples/patterns.hpp"

namespace voxlume::samples {
namespace {

constexpr float tau = 2 * std::numbers::pi_v<float>;

}  // namespace

float hashed(int x, int y) {
  std::uint32_t bits =
      static_cast<std::uint32_t>(x + 31) * 0x9e3779b1u ^ static_cast<std::uint32_t>(y + 17) * 0x85ebca6bu;
  bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
  return static_cast<float>(bits >> 8) / (1 << 24);
}

float noise(float u, float v, int across, int down) {
  const float x = (u - std::floor(u)) * across, y = (v - std::floor(v)) * down;
  const int left = static_cast<int>(x) % across, right = (left + 1) % across;
  const int top = static_cast<int>(y) % down, bottom = (top + 1) % down;
  const auto blend = [](float a, float b, float place) {
    const float t = place - static_cast<int>(place);
    return a + (b - a) * t * t * (3 - 2 * t);
  };
  return blend(blend(hashed(left, top), hashed(right, top), x),
               blend(hashed(left, bottom), hashed(right, bottom), x), y);
}

Texture tiled(Scene& scene, Bitmap bitmap, float across, float down) {
  return {.bitmap = scene.add(std::move(bitmap)), .u_axis = {across, 0}, .v_axis = {0, down}};
}

Bitmap checker(int squares, Paint even, Paint odd) {
  return painted(squares, squares, [&](float u, float v) {
    return (static_cast<int>(u * squares) + static_cast<int>(v * squares)) % 2 == 0 ? even : odd;
  });
}

Bitmap wood(Paint light, Paint dark, int boards) {
  return painted(128, 512, [&](float u, float v) {
    const float tone = hashed(static_cast<int>(v * boards), 0);
    const float ring = v + 0.035f * noise(u + tone, v, 3, 12);
    return mix(light, dark,
               0.45f * tone + 0.4f * noise(u, ring, 2, 110) + 0.25f * noise(u, ring, 14, 250) - 0.1f);
  });
}

Bitmap marble(Paint stone, Paint vein) {
  return painted(256, 256, [&](float u, float v) {
    const float swirl = noise(u, v, 5, 5) + 0.4f * noise(u, v, 13, 13) + 0.14f * noise(u, v, 37, 37);
    const float from_vein = std::abs(std::sin(tau * (u + v + 0.7f * swirl)));
    return mix(stone, vein, 1 / (1 + 9 * from_vein));
  });
}

Bitmap weave() {
  return relief(64, [](float u, float v) { return 0.016f * std::sin(4 * tau * u) * std::sin(4 * tau * v); });
}

Bitmap dents() {
  // Each dent is a bowl about a point that is jittered in its cell.
  constexpr int cells = 6;
  return relief(128, [](float u, float v) {
    float nearest = 2;
    for (int i = 0; i < 9; ++i) {
      const int x = static_cast<int>(u * cells) + i % 3 - 1, y = static_cast<int>(v * cells) + i / 3 - 1;
      const int column = (x + cells) % cells, row = (y + cells) % cells;
      const float right = x + 0.7f * hashed(column, row) + 0.15f - u * cells;
      const float down = y + 0.7f * hashed(row + cells, column) + 0.15f - v * cells;
      nearest = std::min(nearest, right * right + down * down);
    }
    return 0.12f * nearest / cells;
  });
}

}  // namespace voxlume::samples
