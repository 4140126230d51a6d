#pragma once

#include <memory>

#include <voxlume/settings.hpp>

#include "render/buffer.hpp"
#include "render/realtime/moment.hpp"

namespace voxlume::render {

/// The seam for anti-aliasing and upscaling. It is handed what a vendor's upscaler asks for.
class Upscaler {
 public:
  /// At the traced size, which may change from frame to frame.
  struct Input {
    Buffer color;     ///< Linear and premultiplied, with alpha.
    Buffer depth;     ///< Distance from the camera.
    Buffer motion;    ///< In traced pixels to the last frame, without jitter.
    Buffer reactive;  ///< 1 where a pixel needs no history; empty for nowhere.
    Buffer edges;     ///< A hint, at the film's size, by `layout::EdgeChannel`; or empty.
    Buffer route;     ///< Each pixel's `layout::Route`; empty if there are no mirrors, glass or fog.
    float white;      ///< The radiance of the brighter parts of the picture.
    float parallax;   ///< How many traced pixels the eye's move shifts a point at distance 1.
    bool spills;      ///< Effects have spread colour beyond the edges in `depth`.
    bool temporal;    ///< Otherwise the frame stands alone, and has no jitter, depth or motion.
    bool exact;       ///< A still picture is to be the plain mean of its frames.
  };

  Upscaler() = default;
  Upscaler(const Upscaler&) = delete;
  Upscaler& operator=(const Upscaler&) = delete;
  virtual ~Upscaler() = default;

  /// The colour at the film's size, which holds until the next call. Frame 0 has no history.
  virtual Buffer upscale(const Input& input, const Moment& moment, const Film& film) = 0;
};

/// Our own.
std::unique_ptr<Upscaler> make_upscaler(device::Device& device);

}  // namespace voxlume::render
