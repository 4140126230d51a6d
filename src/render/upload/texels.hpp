/// Bitmaps in the forms that kernels read.
#pragma once

#include <span>

#include <voxlume/image.hpp>

namespace voxlume::render {

/// How a bitmap's texels are kept.
struct TexelFormat {
  bool srgb = false;
  bool cutout = false;  ///< Its alpha tells how much of a texel is there.
  bool compressed = false;
  auto operator<=>(const TexelFormat&) const = default;
};

/// The next mip level: the mean of the light that its texels reflect, half as wide and high.
Bitmap halved(const Bitmap& bitmap, TexelFormat format);

/// Of a level of this size. With `alpha`, blocks are BC3 rather than BC1.
std::size_t texel_words(int width, int height, bool compressed, bool alpha);

/// Fills as many words as `texel_words` gives.
void write_texels(const Bitmap& bitmap, bool compressed, bool alpha, std::int32_t* words);

/// Of each byte of sRGB.
std::span<const float, 256> linear_of_srgb();

}  // namespace voxlume::render
