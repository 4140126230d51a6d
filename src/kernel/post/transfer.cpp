/// Between the host's pixels, whose channels lie side by side, and planes. The host's are one long row.
#include "kernel/pass.hpp"

namespace voxlume::VOXLUME_TARGET {

VOXLUME_KERNEL void split_channels(Pixel pixel, const int& channels, Input packed, Output planes) {
  const Int start = (pixel.x() + pixel.y * planes.width()) * channels;
  for (int channel = 0; channel < channels; ++channel) planes.set(channel, packed.at(start + channel, 0)[0]);
}
VOXLUME_PASS(split_channels)

}  // namespace voxlume::VOXLUME_TARGET
