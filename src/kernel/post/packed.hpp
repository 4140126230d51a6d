/// Pictures as the host has them: a pixel's channels lie side by side, and nothing lies between rows.
#pragma once

#include "kernel/picture.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Unlike `Output::set`, it writes nothing beyond the row, where the next one starts.
VOXLUME_KERNEL void set_packed(const Output& packed, Pixel pixel, int channel, Float value) {
  const layout::Picture& picture = packed.picture();
  const int start = pixel.y * picture.stride + pixel.left * picture.channels + channel;
  const int room = picture.width - pixel.left;
  if (picture.channels == 1 && room >= lane_count) return store(picture.words + start, value);
  for (int i = 0; i < lane_count && i < room; ++i)
    picture.words[start + i * picture.channels] = lane(value, i);
}

}  // namespace voxlume::VOXLUME_TARGET
