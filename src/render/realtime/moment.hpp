#pragma once

#include <algorithm>

#include "layout/denoise.hpp"
#include "layout/frame.hpp"

namespace voxlume::render {

/// How a real-time frame follows the last one.
struct Moment {
  int frame = 0;  ///< Since all history was forgotten.
  float fps = 30;
  bool camera_moved = false;
  bool relit = false;           ///< Some light has changed in this frame.
  bool newly_relit = false;     ///< And none had for a while.
  bool lately_relit = false;    ///< In this frame or just before it.
  bool lately_changed = false;  ///< The same for the scene.
  float jitter_x = 0, jitter_y = 0, last_jitter_x = 0, last_jitter_y = 0;  ///< In traced pixels.

  [[nodiscard]] bool calm() const { return !camera_moved && !lately_changed; }
  /// Each move of a history blurs it, so a moving camera keeps no more frames than it would at 30 a second.
  [[nodiscard]] float frames_in(float seconds) const {
    return std::max(seconds * (camera_moved ? std::min(fps, 30.0f) : fps), 1.0f);
  }
};

inline layout::Footprint footprint_of(const layout::Camera& camera, float pixels = 1) {
  // A far camera's rays start nearer, where they already have this width.
  const bool parallel = camera.pixel_angle == 0;
  return {camera.eye, parallel ? camera.pixel_width * pixels : 0, camera.pixel_angle * pixels};
}

}  // namespace voxlume::render
