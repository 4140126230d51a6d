#pragma once

#include <algorithm>

#include "render/frame_setup.hpp"

namespace voxlume::render {

/// Keeps the levels of a run of frames, and notices when a change to the scene has altered them much.
class LightMeter {
 public:
  /// Takes every frame. It reads the levels `now`, or else soon after the scene has `changed`, and returns
  /// whether changes have made the view much brighter or darker.
  bool follow(const DeviceScene& built, const Settings& settings, const Camera& camera, bool changed,
              bool now) {
    changed_ = changed_ || changed;
    age_ = std::min(age_ + 1, frames_between_checks);
    if (!now && !(changed_ && age_ == frames_between_checks)) return false;
    const float before = levels_.mean;
    const auto differs = [&](const Levels& after) {
      return std::max(before, after.mean) > sudden_gain * std::min(before, after.mean);
    };
    levels_ = meter(built, settings, camera);
    // Only the same view tells a change of light from a turn of the camera.
    const bool sudden =
        changed_ && differs(levels_) && (camera == from_ || differs(meter(built, settings, from_)));
    from_ = camera;
    changed_ = false;
    age_ = 0;
    return sudden;
  }

  [[nodiscard]] const Levels& levels() const { return levels_; }

 private:
  static constexpr float sudden_gain = 1.2f;
  static constexpr int frames_between_checks = 3;

  Levels levels_;
  Camera from_;
  bool changed_ = false;
  int age_ = 0;  ///< Of the levels, in frames.
};

}  // namespace voxlume::render
