/// Single texels, of plain textures and of block-compressed ones where they lie.
#pragma once

#include "kernel/tables.hpp"
#include "layout/scene.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Texel `i` of a BC1 block of four colours, opaque.
VOXLUME_KERNEL Int bc1_texel(Int ends, Int choices, Int i) {
  const Int choice = shift_right(choices, i + i) & 3;
  const Int second = shift_right(0xaa55ff00u, choice << 3) & 255, first = 255 - second;
  const auto field = [&](int shift, int most) VOXLUME_LAMBDA {
    const Int sum = (ends >> shift & most) * first + (ends >> (shift + 16) & most) * second;
    return (sum * (0x10000 / most + 1) + 0x8000) >> 16;
  };
  return field(11, 31) | field(5, 63) << 8 | field(0, 31) << 16 | 0xff000000u;
}

/// Texel `i` of the alpha half of a BC3 block, of eight values.
VOXLUME_KERNEL Int bc3_alpha(Int low, Int high, Int i) {
  const Int at = i * 3 + 16;
  const Int choice = (shift_right(low, at) | shift_left(high, 32 - at) | shift_right(high, at - 32)) & 7;
  const Int second = shift_right(0x65432170, choice << 2) & 7;
  return (((low & 255) * (7 - second) + (low >> 8 & 255) * second) * (0x10000 / 7 + 1) + 0x8000) >> 16;
}

/// Red in the lowest byte.
VOXLUME_KERNEL Int texel_at(const layout::Scene& scene, const Record<layout::TextureLevel>& level, Int bits,
                            Int x, Int y) {
  const Int start = level[&layout::TextureLevel::first_word], width = level[&layout::TextureLevel::width];
  const Mask blocks = has_any(bits, layout::texture_bc1 | layout::texture_bc3),
             alpha = has_any(bits, layout::texture_bc3);
  const Int plain = start + y * width + x;
  if (!any(blocks)) return gather(scene.texels, plain);

  const Int block = start + ((y >> 2) * ((width + 3) >> 2) + (x >> 2)) * select(alpha, 4, 2),
            i = (x & 3) | (y & 3) << 2;
  const auto word = [&](Int offset) VOXLUME_LAMBDA {
    return gather(scene.texels, select(blocks, block + offset, plain));
  };
  const Int colors = select(alpha, 2, 0), ends = word(colors);
  Int texel = bc1_texel(ends, word(colors + 1), i);
  if (any(alpha)) texel = select(alpha, (texel & 0xffffff) | bc3_alpha(word(0), word(1), i) << 24, texel);
  return select(blocks, texel, ends);
}

}  // namespace voxlume::VOXLUME_TARGET
