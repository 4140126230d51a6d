#pragma once

#include <optional>

#include <voxlume/renderer.hpp>
#include <voxlume/settings.hpp>

namespace voxlume::app {

/// Both ends are rendered.
struct FrameRange {
  int first = 0, last = 0;

  [[nodiscard]] int count() const { return last - first + 1; }
};

struct CameraMotion {
  std::optional<Double3> eye_end, target_end;
  bool turntable = false;

  explicit operator bool() const { return eye_end || target_end || turntable; }

  /// The first frame's camera. On a turntable, a framing camera keeps the scene in view all the way round.
  [[nodiscard]] Camera start(Renderer& renderer, const Scene& scene) const;

  /// The camera `step` frames into a run of `count`. `start` has an eye and a target, and a turntable's
  /// `axis` passes through the target.
  [[nodiscard]] Camera at(Camera start, Double3 axis, int step, int count) const;
};

/// An endless scene has no centre to look at, so an eye that is put elsewhere, or that moves, keeps the
/// heading of the scene's `own` camera.
void keep_heading(const Camera& own, Camera& camera, CameraMotion& motion);

}  // namespace voxlume::app
