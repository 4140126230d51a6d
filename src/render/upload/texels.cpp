#include "render/upload/texels.hpp"

#include <stb/stb_dxt.h>

#include <array>
#include <cstring>

#include "base/parallel.hpp"

namespace voxlume::render {
namespace {

/// By the square root of the light, in which sRGB's steps are nearly even.
std::uint8_t srgb_of_linear(float linear) {
  static const auto table = [] {
    std::array<std::uint8_t, 4096> bytes{};
    const auto light = linear_of_srgb();
    for (int i = 0, byte = 0; i < 4096; ++i) {
      while (byte < 255 && std::pow(i / 4095.0, 2) > (light[byte] + light[byte + 1]) / 2) ++byte;
      bytes[i] = static_cast<std::uint8_t>(byte);
    }
    return bytes;
  }();
  return table[std::min<long>(std::lrint(std::sqrt(linear) * 4095), 4095)];
}

/// The two or three texels of a row or column that one texel of the next level covers, and how much of each.
struct Cover {
  int first, count;
  std::array<float, 3> shares;

  Cover(int i, int size) : first(2 * i), count(size == 1 ? 1 : 2 + size % 2), shares{0.5f, 0.5f, 0} {
    const int half = size / 2;
    if (size == 1) shares = {1};
    if (count == 3) {
      const Float3 parts = Float3(Int3{half - i, half, i + 1}) / static_cast<float>(size);
      shares = {parts.x, parts.y, parts.z};
    }
  }
};

std::uint8_t to_byte(float value) { return static_cast<std::uint8_t>(std::lrint(value)); }

}  // namespace

std::span<const float, 256> linear_of_srgb() {
  static const auto table = [] {
    std::array<float, 256> linear{};
    for (int i = 0; i < 256; ++i) linear[i] = srgb_to_linear(static_cast<float>(i) / 255);
    return linear;
  }();
  return table;
}

Bitmap halved(const Bitmap& bitmap, TexelFormat format) {
  Bitmap half(std::max(bitmap.width / 2, 1), std::max(bitmap.height / 2, 1));
  const auto linear = linear_of_srgb();
  parallel_for(half.height, 32, [&](std::size_t row) {
    const auto y = static_cast<int>(row);
    const Cover down(y, bitmap.height);
    for (int x = 0; x < half.width; ++x) {
      const Cover across(x, bitmap.width);
      Color sum;
      float weights = 0, alpha = 0;
      for (int j = 0; j < down.count; ++j) {
        for (int i = 0; i < across.count; ++i) {
          const Rgba8 p = bitmap.at(across.first + i, down.first + j);
          const float share = down.shares[j] * across.shares[i], present = share * static_cast<float>(p.a);
          const float weight = format.cutout ? present + 0.01f * share : share;
          sum = sum +
                (format.srgb ? Color{linear[p.r], linear[p.g], linear[p.b]} : Color(Int3{p.r, p.g, p.b})) *
                    weight;
          weights += weight;
          alpha += present;
        }
      }
      const auto encode = [&](float value) { return format.srgb ? srgb_of_linear(value) : to_byte(value); };
      const Color mean = sum * (1 / weights);
      half.at(x, y) = {encode(mean.x), encode(mean.y), encode(mean.z), to_byte(alpha)};
    }
  });
  return half;
}

std::size_t texel_words(int width, int height, bool compressed, bool alpha) {
  if (!compressed) return static_cast<std::size_t>(width) * height;
  return static_cast<std::size_t>((width + 3) / 4) * ((height + 3) / 4) * (alpha ? 4 : 2);
}

void write_texels(const Bitmap& bitmap, bool compressed, bool alpha, std::int32_t* words) {
  if (!compressed) {
    std::memcpy(words, bitmap.pixels.data(), bitmap.pixels.size() * sizeof(Rgba8));
    return;
  }
  parallel_for((bitmap.height + 3) / 4, 4, [&](std::size_t row) {
    const int y = 4 * static_cast<int>(row);
    for (int x = 0; x < bitmap.width; x += 4) {
      std::array<Rgba8, 16> block;
      for (int i = 0; i < 16; ++i)
        block[i] = bitmap.at(std::min(x + i % 4, bitmap.width - 1), std::min(y + i / 4, bitmap.height - 1));
      std::int32_t* to = words + texel_words(bitmap.width, y, true, alpha) + texel_words(x, 4, true, alpha);
      stb_compress_dxt_block(reinterpret_cast<unsigned char*>(to), &block[0].r, alpha ? 1 : 0,
                             STB_DXT_HIGHQUAL);
    }
  });
}

}  // namespace voxlume::render
