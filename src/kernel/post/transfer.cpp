/// Passes that only move channels. Their parameter is how many.
#include "kernel/pass.hpp"
#include "kernel/post/packed.hpp"

namespace voxlume::VOXLUME_TARGET {

/// `packed` is as wide as a row has words.
VOXLUME_KERNEL void split_channels(Pixel pixel, const int& channels, Input packed, Output planes) {
  for (int i = 0; i < channels; ++i) planes.set(i, packed.at(pixel.x() * channels + i, pixel.y)[0]);
}
VOXLUME_PASS(split_channels)

VOXLUME_KERNEL void join_channels(Pixel pixel, const int& channels, Input planes, Output packed) {
  for (int i = 0; i < channels; ++i) set_packed(packed, pixel, i, planes[i]);
}
VOXLUME_PASS(join_channels)

VOXLUME_KERNEL void copy_channels(Pixel /*pixel*/, const int& channels, Input from, Output to) {
  for (int i = 0; i < channels; ++i) to.set(i, from[i]);
}
VOXLUME_PASS(copy_channels)

VOXLUME_KERNEL void fill_channel(Pixel /*pixel*/, const float& value, Output to) { to.set(0, value); }
VOXLUME_PASS(fill_channel)

}  // namespace voxlume::VOXLUME_TARGET
