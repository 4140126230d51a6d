#include "render/passes/transfer.hpp"

#include <algorithm>

#include "transfer_passes.hpp"

namespace voxlume::render {
namespace {

std::size_t bytes_of(const layout::Picture& packed) { return sizeof(float) * packed.stride * packed.height; }

/// Calls `visit(strip, start)`, where `start` counts the host's words above the strip. A huge picture would
/// otherwise take twice its memory, and have more words than a lane can count.
template <class Visit>
void in_strips(const layout::Picture& whole, const Visit& visit) {
  const int rows = 1 + strip_pixels / whole.stride;
  for (int top = 0; top < whole.height; top += rows) {
    layout::Picture strip = whole;
    strip.words += std::ptrdiff_t{top} * whole.stride;
    strip.height = std::min(rows, whole.height - top);
    visit(strip, static_cast<std::size_t>(top) * whole.width * whole.channels);
  }
}

}  // namespace

void Transfer::upload(const Color* colors, const float* alpha, const Buffer& to) {
  upload(reinterpret_cast<const float*>(colors), to.channels(0, 3));
  if (alpha != nullptr) return upload(alpha, to.channels(3, 1));
  run_pass(device_, passes::fill_channel, 1.0f, {to.channels(3, 1)});
}

void Transfer::upload(const float* words, const Buffer& to) {
  in_strips(to, [&](const layout::Picture& strip, std::size_t start) {
    const layout::Picture from = packed(strip.width * strip.channels, strip.height, 1);
    device_.upload(from.words, words + start, bytes_of(from));
    run_pass(device_, passes::split_channels, strip.channels, {from, strip});
  });
}

void Transfer::download(const Buffer& from, void* words) {
  in_strips(from, [&](const layout::Picture& strip, std::size_t start) {
    const layout::Picture to = packed(strip.width, strip.height, strip.channels);
    run_pass(device_, passes::join_channels, strip.channels, {strip, to});
    download_packed(to, static_cast<float*>(words) + start);
  });
}

layout::Picture Transfer::packed(int width, int height, int channels) {
  layout::Picture picture{
      .plane = 1, .width = width, .height = height, .stride = width * channels, .channels = channels};
  if (bytes_of(picture) > capacity_) {
    capacity_ = 0;
    memory_.reset();
    memory_ = device_.allocate(bytes_of(picture));
    capacity_ = bytes_of(picture);
  }
  picture.words = static_cast<float*>(memory_.get());
  return picture;
}

void Transfer::download_packed(const layout::Picture& from, void* words) {
  device_.download(words, from.words, bytes_of(from));
}

}  // namespace voxlume::render
