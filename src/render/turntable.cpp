#include <voxlume/turntable.hpp>

#include <algorithm>

#include "render/atmosphere.hpp"
#include "render/camera.hpp"
#include "render/outline.hpp"

namespace voxlume {
namespace {

Double3 sight_of(const Camera& camera) { return camera.target.value() - camera.eye.value(); }

double half_tangent(const Camera& camera) { return std::tan(radians(camera.fov_degrees) / 2); }

}  // namespace

TurnFraming::TurnFraming(const Camera& camera, const Film& film, Double3 pivot, Double3 axis,
                         double margin_pixels)
    : camera_(camera), height_(film.height), pivot_(pivot), axis_(normalize(axis)) {
  if (!camera.eye || !camera.target || camera.eye == camera.target || !is_flat(camera.projection))
    throw Error("a turn is framed by a perspective or orthographic camera with an eye and a target");
  const render::CameraAxes axes(sight_of(camera), camera.up);
  forward_ = axes.forward;
  // It stays true as it turns, even for a camera that looks along the axis.
  camera_.up = up_ = axes.up;
  const auto tangent = [&](int side) {
    return half_tangent(camera) * std::max(side - 2 * margin_pixels, side / 2.0) / film.height;
  };
  tangents_ = {tangent(film.width), tangent(film.height), tangent(film.height)};
  normals_ = {axes.right, axes.up, -axes.up};
  if (camera.projection != Projection::perspective) return;
  for (std::size_t i = 0; i < normals_.size(); ++i) normals_[i] = normals_[i] - forward_ * tangents_[i];
}

void TurnFraming::include(const Scene& scene) {
  std::array<double, 3> along{}, across{}, lengths{};
  for (std::size_t i = 0; i < normals_.size(); ++i) {
    along[i] = dot(normals_[i], axis_);
    across[i] = length(cross(normals_[i], axis_));
    lengths[i] = length(normals_[i]);
  }
  // Each point sweeps a circle, which reaches farthest where it heads most nearly along the normal.
  render::visit_outline(scene, Extents(scene), Transform::translate(-pivot_), render::Outline::enclosing,
                        [&](Double3 center, double radius) {
                          const double height = dot(center, axis_), out = length(cross(center, axis_));
                          for (std::size_t i = 0; i < reach_.size(); ++i) {
                            reach_[i] = std::max(reach_[i],
                                                 height * along[i] + out * across[i] + radius * lengths[i]);
                          }
                          radius_ = std::max(radius_, length(center) + radius);
                        });
}

Camera TurnFraming::camera(bool centered) const {
  const auto [flank, top, bottom] = reach_;
  double rise = centered ? 0 : (top - bottom) / 2;
  double distance = std::max(flank / tangents_[0], std::max(top - rise, bottom + rise) / tangents_[1]);
  if (!(distance > 0)) distance = 1;
  const double half_height = distance * half_tangent(camera_), pixel = 2 * half_height / height_;
  if (!centered) rise = (std::round(height_ / 2.0 + rise / pixel) - height_ / 2.0) * pixel;

  Camera camera = camera_;
  if (camera.projection == Projection::orthographic && distance < 4 * radius_) {
    // The same view from farther off, where nothing is behind the film.
    distance = 4 * radius_;
    camera.fov_degrees = static_cast<float>(2 * std::atan(half_height / distance) / radians(1));
  }
  camera.target = pivot_ + up_ * rise;
  camera.eye = *camera.target - forward_ * distance;
  return camera;
}

FilmPlace place_on_film(const Camera& camera, const Film& film, Double3 point) {
  const render::CameraAxes axes(sight_of(camera), camera.up);
  const Double3 offset = point - *camera.eye;
  const double depth =
      camera.projection == Projection::perspective ? dot(offset, axes.forward) : length(sight_of(camera));
  const double scale = film.height / (2 * depth * half_tangent(camera));
  return {film.width / 2.0 + dot(offset, axes.right) * scale,
          film.height / 2.0 - dot(offset, axes.up) * scale, scale};
}

void turn_sky(Settings& settings, double degrees) {
  const auto turned = [&](double angle) { return static_cast<float>(std::remainder(angle + degrees, 360)); };
  Environment& environment = settings.environment;
  Sun& sun = settings.sun;
  environment.rotation_degrees = turned(environment.rotation_degrees);
  if (sun.hour) {
    const render::SunPlace place = render::sun_at(*sun.hour, sun.latitude_degrees, sun.day);
    sun.hour.reset();
    sun.azimuth_degrees = static_cast<float>(place.azimuth_degrees);
    sun.elevation_degrees = static_cast<float>(place.elevation_degrees);
    // The hour kept the sun beside a scene's directional lights.
    if (!sun.irradiance && !environment.map && !environment.radiance)
      sun.irradiance = render::sunlight(place.elevation_degrees, environment.haze);
  }
  // A sun that has no azimuth goes by the camera's.
  std::optional<float>& azimuth = sun.azimuth_degrees ? sun.azimuth_degrees : settings.camera.azimuth_degrees;
  azimuth = turned(azimuth.value_or(render::front_azimuth));
}

}  // namespace voxlume
