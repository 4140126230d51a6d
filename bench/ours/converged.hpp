/// What `--mode path` makes of the last frame of a walk, by which real-time pictures are judged.
#pragma once

#include <voxlume/renderer.hpp>

#include "common/error.hpp"
#include "ours/walk.hpp"

namespace voxlume::bench {

struct Converged {
  Reference halves;  ///< Unbiased, with three channels a pixel.
  Image clean;       ///< Their mean, denoised.

  /// Reads it from the `references` folder beside the program's, or makes it and leaves it there. Making it
  /// takes Open Image Denoise.
  static Converged of(const Walk& walk, Renderer& renderer);

  /// The relative squared error of each channel of each pixel.
  [[nodiscard]] Picture errors(const Image& image) const;
  /// The image's mean radiance over the converged one.
  [[nodiscard]] double mean_ratio(const Image& image) const;
};

}  // namespace voxlume::bench
