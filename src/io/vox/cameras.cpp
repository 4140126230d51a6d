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

std::optional<Dictionary> properties_of(const Camera& camera, const Transform& to_file) {
  if (!camera.eye || !camera.target || !is_flat(camera.projection)) return std::nullopt;
  const Transform upright = to_y_up * to_file;
  const Double3 offset = upright.vector(*camera.eye - *camera.target), back = normalize(offset);
  const Double3 right = normalize(cross(upright.vector(camera.up), back));
  if (!is_finite(right)) return std::nullopt;
  // A radius of 1 or less would mark an unused slot.
  const double radius = std::max(length(offset), 2.0), yaw = std::atan2(back.x, back.z);
  const Double3 focus = to_y_up.inverse().point(upright.point(*camera.eye) - back * radius);
  const Double3 level{std::cos(yaw), 0, -std::sin(yaw)};
  const double roll = std::atan2(dot(right, cross(back, level)), dot(right, level));
  const Double3 angle =
      Double3{-std::asin(std::clamp(back.y, -1.0, 1.0)), yaw, std::abs(roll) < 1e-9 ? 0 : roll} / radians(1);
  const auto text = [](Double3 v) { return fmt::format("{:.10g} {:.10g} {:.10g}", v.x, v.y, v.z); };
  return Dictionary{{{"_mode", camera.projection == Projection::orthographic ? "orth" : "pers"},
                     {"_focus", text(focus)},
                     {"_angle", text(angle)},
                     {"_radius", fmt::format("{:.10g}", radius)},
                     {"_fov", fmt::format("{}", camera.fov_degrees)}}};
}

}  // namespace voxlume::io::vox
