#include "camera_motion.hpp"

namespace voxlume::app {

Camera CameraMotion::at(Camera start, Double3 axis, int step, int count) const {
  // A move arrives in the last frame. A turn stops a step short, so that the frames loop.
  const double t = count > 1 ? static_cast<double>(step) / (count - 1) : 0;
  const Transform turn = Transform::rotate(axis, turntable ? 360.0 * step / count : 0);
  const auto moved = [t](Double3 from, std::optional<Double3> to) {
    return to ? from * (1 - t) + *to * t : from;
  };
  const Double3 eye = moved(start.eye.value(), eye_end), target = moved(start.target.value(), target_end);
  start.eye = turntable ? target + turn.vector(eye - target) : eye;
  start.target = target;
  // Only the part across the axis turns, so that an `up` along it stays exactly as it is.
  const Double3 along = normalize(axis) * dot(normalize(axis), start.up);
  start.up = along + turn.vector(start.up - along);
  return start;
}

}  // namespace voxlume::app
