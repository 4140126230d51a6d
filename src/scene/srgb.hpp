/// Between linear colours and the bytes of voxels and bitmaps.
#pragma once

#include <array>

#include <voxlume/image.hpp>
#include <voxlume/voxels.hpp>

namespace voxlume {

inline Color linear_of(Rgba8 color) {
  static const auto levels = [] {
    std::array<float, 256> table{};
    for (int i = 0; i < 256; ++i) table[i] = srgb_to_linear(static_cast<float>(i) / 255);
    return table;
  }();
  return {levels[color.r], levels[color.g], levels[color.b]};
}

/// NaN becomes 0.
inline Rgba8 srgb_of(Color color) {
  const auto encode = [](float linear) {
    const float v = std::fmin(std::fmax(linear, 0.0f), 1.0f);
    return static_cast<std::uint8_t>(
        std::lround(255 * (v <= 0.0031308f ? 12.92f * v : 1.055f * std::pow(v, 1 / 2.4f) - 0.055f)));
  };
  return {encode(color.x), encode(color.y), encode(color.z)};
}

constexpr bool is_color(Voxel voxel) { return (voxel.bits & Voxel::color_flag) != 0; }

constexpr Rgba8 color_of(Voxel voxel) {
  return {static_cast<std::uint8_t>(voxel.bits), static_cast<std::uint8_t>(voxel.bits >> 8),
          static_cast<std::uint8_t>(voxel.bits >> 16)};
}

}  // namespace voxlume
