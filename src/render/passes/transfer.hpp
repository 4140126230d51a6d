#pragma once

#include <voxlume/math.hpp>

#include "render/buffer.hpp"

namespace voxlume::render {

/// About how many pixels are worth moving at a time.
inline constexpr int strip_pixels = 1 << 18;

/// Carries pixels between buffers and the host, which has a pixel's channels side by side.
class Transfer {
 public:
  explicit Transfer(device::Device& device) : device_(device) {}

  /// Into four channels. Without `alpha`, the last is 1.
  void upload(const Color* colors, const float* alpha, const Buffer& to);
  void download(const Buffer& from, void* words);

  /// Where a pass can leave pixels as the host has them, until the next call.
  layout::Picture packed(int width, int height, int channels);
  void download_packed(const layout::Picture& from, void* words);

 private:
  void upload(const float* words, const Buffer& to);

  device::Device& device_;
  device::Memory memory_;
  std::size_t capacity_ = 0;
};

}  // namespace voxlume::render
