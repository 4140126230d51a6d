/// Passes of your own over a frame's pixels. docs/passes.md has a whole example.
///
///     renderer.passes().push_back({.code = &passes::dim, .writes = {"color"}, .parameters = Dimming{0.5f}});
#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace voxlume {

/// A function of pixels, compiled for every target by CMake's `voxlume_add_passes`.
struct PassCode;

/// What a pass follows.
enum class PassPoint { visibility, shading, denoiser, glass, tone_map };

/// A copy of the number or plain struct that a pass's function takes. It must hold no pointer.
class PassParameters {
 public:
  /// For a function that takes `NoParameters`.
  PassParameters() : bytes_(1) {}

  template <class T>
    requires(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>)
  PassParameters(const T& value) : bytes_(sizeof(T)) {
    std::memcpy(bytes_.data(), &value, sizeof(T));
  }

  [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }

 private:
  std::vector<std::byte> bytes_;
};

struct Pass {
  const PassCode* code = nullptr;
  PassPoint after = PassPoint::glass;
  /// The buffers for the function's `Input`s and `Output`s. A name that the renderer does not have makes a
  /// buffer of your own: four channels, zero at first, and kept between frames.
  std::vector<std::string> reads{}, writes{};
  PassParameters parameters{};
  /// The pass, and the buffers of your own that it writes, are this many times narrower and lower.
  int shrink = 1;
  /// A promise, which saves a copy of each buffer that is both read and written.
  bool sets_every_channel = false;
  std::string name{};  ///< In errors and `Frame::passes`. Without it, the function's.
};

}  // namespace voxlume
