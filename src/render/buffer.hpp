#pragma once

#include <initializer_list>

#include "device/device.hpp"

namespace voxlume::render {

/// A picture that owns its memory on a device. Copies share it.
class Buffer {
 public:
  Buffer() = default;
  /// Of zeros.
  Buffer(device::Device& device, int width, int height, int channels);

  [[nodiscard]] const layout::Picture& picture() const { return picture_; }
  operator const layout::Picture&() const { return picture_; }
  explicit operator bool() const { return memory_ != nullptr; }
  [[nodiscard]] bool is_shared() const { return memory_.use_count() > 1; }

  /// Some of its channels.
  [[nodiscard]] Buffer channels(int first, int count) const;

 private:
  device::Memory memory_;
  layout::Picture picture_{};
};

/// Runs a pass for each pixel of the last of its pictures.
void run_pass(device::Device& device, const PassCode& code, std::span<const std::byte> parameters,
              std::span<const layout::Picture> pictures);

template <class Parameters>
void run_pass(device::Device& device, const PassCode& code, const Parameters& parameters,
              std::initializer_list<layout::Picture> pictures) {
  run_pass(device, code, std::as_bytes(std::span(&parameters, 1)), std::span(pictures));
}

}  // namespace voxlume::render
