/// Open Image Denoise 2, which is opened when it is first wanted and is no part of the build.
#pragma once

#include <memory>

#include <voxlume/renderer.hpp>

namespace voxlume::render {

/// Runs on the CPU. It keeps its network, so that further frames of one size start at once.
class Oidn {
 public:
  /// Throws `Error` with the cause if the library cannot be used. 0 threads is one on each core.
  explicit Oidn(int threads);

  [[nodiscard]] std::string version() const;

  /// Denoises the frame's image and alpha, guided by its albedo and normals. A `clean_background` has no
  /// noise, and is left as it is.
  void denoise(Frame& frame, bool clean_background);

 private:
  Image filtered(const Image& noisy, const Layers& guides);
  void check() const;

  using Handle = std::unique_ptr<void, void (*)(void*)>;
  Handle device_, filter_;
};

/// Whether the library is there, or the user has said where it should be.
bool oidn_is_installed();

}  // namespace voxlume::render
