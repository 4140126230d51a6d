#pragma once

#include <algorithm>
#include <cmath>

namespace voxlume::render {

/// Finds the scale at which frames take a given time. Each change costs the denoiser its history, so it moves
/// in steps, and only when the time is plainly off.
class Pacer {
 public:
  [[nodiscard]] float scale() const { return static_cast<float>(steps_) / whole; }

  void note(double seconds, double target) {
    // The first frame at a scale also pays for its memory.
    if (frames_++ == 0) return;
    mean_ += (seconds - mean_) / std::min(frames_ - 1, patience);
    const bool slow = mean_ > target * (frames_ > patience ? 1 : 1.5),
               quick = frames_ > patience && mean_ < 0.7 * target;
    if (!slow && !quick) return;
    // Time goes with the area, but for a part that is fixed.
    const int steps = std::clamp(
        static_cast<int>(std::min<double>(steps_ * std::sqrt(0.9 * target / mean_), whole)), least, whole);
    if (steps != steps_) frames_ = 0;
    steps_ = steps;
  }

 private:
  static constexpr int whole = 32, least = 6, patience = 6;
  int steps_ = whole, frames_ = 0;
  double mean_ = 0;
};

}  // namespace voxlume::render
