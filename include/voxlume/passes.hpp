/// Passes of your own over a frame's pixels. docs/passes.md has a whole example.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace voxlume {

/// A function of pixels, compiled for every target by CMake's `voxlume_add_passes`.
struct PassCode;

/// What a pass follows.
enum class PassPoint { visibility, shading, denoiser, glass, tone_map };

struct Pass {
  const PassCode* code = nullptr;
  PassPoint after = PassPoint::glass;
  std::vector<std::string> reads{}, writes{};
  std::vector<std::byte> parameters{};
};

}  // namespace voxlume
