#pragma once

#include "render/buffer.hpp"
#include "render/realtime/moment.hpp"

namespace voxlume::render {

/// What tells surfaces apart. `kernel/denoise/denoise.cpp` says what each holds.
struct Guides {
  Buffer position, normal;
};

/// Blurs `signal`, which is colour and the variance of its luminance, with steps from `how.step` that double.
/// `spare` is as large.
void blur(device::Device& device, layout::Blur how, int steps, const Guides& guides, Buffer& signal,
          Buffer& spare);

/// Denoises one signal, and keeps its history.
class Denoiser {
 public:
  enum class Signal { diffuse, specular, glass };

  struct Surfaces {
    Guides now, last;
    Buffer motion, image_motion;
    Buffer drift;  ///< Empty if nothing has moved.
  };

  Denoiser(device::Device& device, Signal signal) : device_(&device), signal_(signal) {}

  void run(const Moment& moment, const layout::Camera& camera, const Surfaces& surfaces, Buffer& signal,
           Buffer& spare);

  [[nodiscard]] const Buffer& history() const { return history_; }

 private:
  device::Device* device_;
  Signal signal_;
  Buffer history_, last_history_;
};

}  // namespace voxlume::render
