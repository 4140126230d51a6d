/// Bitmaps from formulas, all of which tile, and materials to put them on.
#pragma once

#include <voxlume/scene.hpp>

namespace voxlume::samples {

/// A colour as a bitmap stores it: sRGB-encoded, from 0 to 255.
using Paint = Float3;

inline Paint mix(Paint a, Paint b, float t) { return a + (b - a) * std::clamp(t, 0.0f, 1.0f); }

/// A value from 0 to 1 that has nothing to do with its neighbours'.
float hashed(int x, int y);

/// Smooth values from 0 to 1, with so many bumps across and down the unit square.
float noise(float u, float v, int across, int down);

/// `paint(u, v)` at the middle of each texel.
Bitmap painted(int width, int height, const auto& paint) {
  Bitmap bitmap(width, height);
  const auto byte = [](float value) { return static_cast<std::uint8_t>(std::clamp(value, 0.0f, 255.0f)); };
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const Paint color = paint((x + 0.5f) / width, (y + 0.5f) / height);
      bitmap.at(x, y) = {byte(color.x), byte(color.y), byte(color.z)};
    }
  }
  return bitmap;
}

/// The normal map of `height(u, v)`, which is in the units of u and v.
Bitmap relief(int side, const auto& height) {
  return painted(side, side, [&, step = 0.5f / side](float u, float v) {
    const Float3 normal{height(u - step, v) - height(u + step, v), height(u, v + step) - height(u, v - step),
                        2 * step};
    return normalize(normal) * 127.5f + Paint{128, 128, 128};
  });
}

/// Adds the bitmap, as a texture that repeats so many times for each unit of u and v.
Texture tiled(Scene& scene, Bitmap bitmap, float across = 1, float down = 1);

/// Adds the preset as `change` leaves it.
Id<Material> add_preset(Scene& scene, std::string_view name, const auto& change) {
  Material material = material_preset(name);
  change(material);
  return scene.add(std::move(material));
}

Bitmap checker(int squares, Paint even, Paint odd);

/// Boards side by side, each of its own tone, with the grain along u.
Bitmap wood(Paint light, Paint dark, int boards);

Bitmap marble(Paint stone, Paint vein);

/// The normal map of a plain weave, eight threads each way.
Bitmap weave();

/// The normal map of hammered metal.
Bitmap dents();

}  // namespace voxlume::samples
