#pragma once

#include <voxlume/settings.hpp>

#include "layout/frame.hpp"

namespace voxlume::render {

/// From where a model is usually shown: its front is +Z, and some of its side gives it depth.
inline constexpr float front_azimuth = 32;

/// The unit vector at these angles, in a space with Y up.
Double3 direction_at(double azimuth_degrees, double elevation_degrees);

/// A camera's axes. Any `up` will do: one along the line of sight gives way to -Z, as on a map.
struct CameraAxes {
  Double3 right, up, forward;
  CameraAxes(Double3 direction, Double3 rough_up);
};

/// `camera`, with its eye, target and up taken through `transform`.
Camera moved(Camera camera, const Transform& transform);

/// `film` at a fraction of its size.
Film scaled(Film film, float scale);

/// For a camera in render space that has an eye and a target.
layout::Camera to_layout(const Camera& camera, const Film& film, const Bounds& scene);

}  // namespace voxlume::render
