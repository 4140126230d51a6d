#include "render/passes/transfer.hpp"

#include "transfer_passes.hpp"

namespace voxlume::render {
namespace {

std::size_t bytes_of(const layout::Picture& packed) { return sizeof(float) * packed.stride * packed.height; }

}  // namespace

void Transfer::upload(const Color* colors, const float* alpha, const Buffer& to) {
  upload(colors, to.channels(0, 3));
  if (alpha != nullptr) return upload(alpha, to.channels(3, 1));
  run_pass(device_, passes::fill_channel, 1.0f, {to.channels(3, 1)});
}

void Transfer::upload(const void* words, const Buffer& to) {
  const layout::Picture& planes = to.picture();
  const layout::Picture from = packed(planes.width * planes.channels, planes.height, 1);
  device_.upload(from.words, words, bytes_of(from));
  run_pass(device_, passes::split_channels, planes.channels, {from, planes});
}

void Transfer::download(const Buffer& from, void* words) {
  const layout::Picture& planes = from.picture();
  const layout::Picture to = packed(planes.width, planes.height, planes.channels);
  run_pass(device_, passes::join_channels, planes.channels, {planes, to});
  download_packed(to, words);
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
