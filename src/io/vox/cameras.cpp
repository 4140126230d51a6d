#include "io/vox/cameras.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "scene/limits.hpp"

namespace voxlume::io::vox {
namespace {

/// The camera orbits `_focus` at the distance `_radius`. With no `_angle` it looks along the file's +Y; the
/// three angles are pitch (negative looks down), yaw (anticlockwise from above) and roll, in degrees.
std::optional<Camera> camera_of(const Dictionary& properties) {
  const double radius = properties.number("_radius").value_or(0);
  const Double3 target = to_y_up.point(properties.vector("_focus").value_or(Double3{}));
  // MagicaVoxel writes all ten slots; those that were never set have a radius of 0 or 1.
  if (radius <= 1 || radius + length(target) > limits::coordinate) return std::nullopt;

  const Double3 angle = properties.vector("_angle").value_or(Double3{});
  const Transform turn = Transform::rotate({0, 1, 0}, angle.y) * Transform::rotate({1, 0, 0}, angle.x) *
                         Transform::rotate({0, 0, 1}, angle.z);
  const std::string_view mode = properties.text("_mode");
  return Camera{
      .eye = target + turn.z * radius,
      .target = target,
      // Without roll the world's up gives the same view, and stays right if the user moves the eye.
      .up = angle.z == 0 && turn.y.y > 0.01 ? Double3{0, 1, 0} : turn.y,
      .fov_degrees = static_cast<float>(std::clamp(properties.number("_fov").value_or(45), 1.0, 170.0)),
      .projection = mode == "orth" || mode == "iso" ? Projection::orthographic : Projection::perspective,
  };
}

}  // namespace

std::vector<NamedCamera> cameras_of(const Document& document) {
  std::vector<NamedCamera> cameras;
  for (const auto& [slot, properties] : document.cameras) {
    if (const auto camera = camera_of(properties))
      cameras.push_back({fmt::format("camera {}", slot), *camera});
  }
  return cameras;
}

}  // namespace voxlume::io::vox
