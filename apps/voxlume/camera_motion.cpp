#include "camera_motion.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace voxlume::app {
namespace {

double sight_length(const Camera& camera) { return length(camera.eye.value() - camera.target.value()); }

double view_height(const Camera& camera) {
  return 2 * sight_length(camera) * std::tan(radians(camera.fov_degrees) / 2);
}

}  // namespace

Camera CameraMotion::start(Renderer& renderer, const Scene& scene) const {
  const Camera still = renderer.camera(scene, scene.settings);
  if (!turntable || scene.settings.camera.eye || !still.azimuth_degrees || !is_flat(still.projection))
    return still;

  Settings settings = scene.settings;
  if (!settings.camera.target) {
    const Bounds bounds = scene.summary().bounds;
    if (!bounds.empty()) settings.camera.target = bounds.center();
  }
  // Between these sides, the scene stays within the margin that framing leaves.
  std::array<Camera, 12> sides;
  for (std::size_t i = 0; i < sides.size(); ++i) {
    const float turn = 360 * static_cast<float>(i) / sides.size();
    settings.camera.azimuth_degrees = std::fmod(*still.azimuth_degrees + turn, 360.0f);
    sides[i] = renderer.camera(scene, settings);
  }
  const Camera widest = std::ranges::max(sides, {}, view_height);
  Camera camera = sides.front();
  const Double3 target = camera.target.value();
  camera.eye = target + normalize(camera.eye.value() - target) * sight_length(widest);
  camera.fov_degrees = widest.fov_degrees;
  return camera;
}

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

void keep_heading(const Camera& own, Camera& camera, CameraMotion& motion) {
  if (!own.eye || !own.target || !camera.eye) return;
  const Double3 sight = *own.target - *own.eye;
  if (camera.eye != own.eye) camera.target = *camera.eye + sight;
  if (motion.eye_end && !motion.target_end) motion.target_end = *motion.eye_end + sight;
}

}  // namespace voxlume::app
