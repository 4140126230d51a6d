#include "render/camera.hpp"

#include "base/fail.hpp"
#include "render/convert.hpp"

namespace voxlume::render {

Double3 direction_at(double azimuth_degrees, double elevation_degrees) {
  const double azimuth = radians(azimuth_degrees), elevation = radians(elevation_degrees);
  return {std::sin(azimuth) * std::cos(elevation), std::sin(elevation),
          std::cos(azimuth) * std::cos(elevation)};
}

CameraAxes::CameraAxes(Double3 direction, Double3 rough_up) : forward(normalize(direction)) {
  for (const Double3 hint :
       {normalize(rough_up), Double3{0, 0, forward.y < 0 ? -1.0 : 1.0}, Double3{0, 1, 0}}) {
    right = cross(forward, hint);
    if (length(right) > 1e-7) break;
  }
  right = normalize(right);
  up = cross(right, forward);
}

Camera moved(Camera camera, const Transform& transform) {
  if (camera.eye) camera.eye = transform.point(*camera.eye);
  if (camera.target) camera.target = transform.point(*camera.target);
  camera.up = transform.vector(camera.up);
  return camera;
}

layout::Camera to_layout(const Camera& camera, const Film& film, const Bounds& scene) {
  const Double3 eye = camera.eye.value_or(Double3{}), sight = camera.target.value_or(Double3{}) - eye;
  if (!(length(sight) > 0)) fail("the camera's eye and target are the same point");
  const CameraAxes axes(sight, camera.up);
  const auto plane = [&](Double3 center, double distance) {
    const double pixel = 2 * distance * std::tan(radians(camera.fov_degrees) / 2) / film.height;
    const Double3 per_x = axes.right * pixel, per_y = axes.up * -pixel;
    return layout::Camera::Linear{to_layout(center - (per_x * film.width + per_y * film.height) / 2),
                                  to_layout(per_x), to_layout(per_y)};
  };
  // Rays from very far away start nearer, where floats are fine enough, yet well before the scene and the
  // ground in view.
  double skip = 0;
  if (!scene.empty()) {
    const double depth = dot(scene.center() - eye, axes.forward);
    const double view = std::max(depth, length(sight)) * std::tan(radians(camera.fov_degrees) / 2) *
                        (1 + 1.0 * film.width / film.height);
    skip = std::max(depth - 32 * (length(scene.size()) + view), 0.0);
  }
  const Double3 start = eye + axes.forward * skip;
  if (camera.projection == Projection::orthographic)
    return {plane(start, length(sight)), plane(axes.forward, 0)};
  return {plane(start, skip), plane(axes.forward, 1)};
}

}  // namespace voxlume::render
