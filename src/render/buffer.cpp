#include "render/buffer.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace voxlume::render {

Buffer::Buffer(device::Device& device, int width, int height, int channels) {
  // Each row follows a margin, which is also the last one's on the right.
  const int stride = (width + 15) / 16 * 16 + layout::picture_margin;
  // An odd number of cache lines, so that the planes of one pixel fall in different sets of a cache.
  const std::int64_t plane = std::int64_t{stride} * height | 16;
  memory_ = device.allocate((plane * channels + layout::picture_margin) * sizeof(float));
  picture_ = {
      static_cast<float*>(memory_.get()) + layout::picture_margin, plane, width, height, stride, channels};
}

Buffer Buffer::channels(int first, int count) const {
  Buffer part = *this;
  part.picture_.words += first * picture_.plane;
  part.picture_.channels = count;
  return part;
}

void run_pass(device::Device& device, const PassCode& code, std::span<const std::byte> parameters,
              std::span<const layout::Picture> pictures) {
  const layout::PassEntry& entry = *code.scalar;
  if (std::ssize(parameters) != entry.parameter_bytes || std::ssize(pictures) != entry.inputs + entry.outputs)
    fail("the pass '{}' takes {} bytes of parameters and {} pictures", code.name, entry.parameter_bytes,
         entry.inputs + entry.outputs);
  layout::PassArguments arguments{pictures.back().width, pictures.back().height};
  std::ranges::copy(pictures, arguments.pictures);
  std::ranges::copy(parameters, reinterpret_cast<std::byte*>(arguments.parameters));
  device.run(code, arguments);
}

}  // namespace voxlume::render
