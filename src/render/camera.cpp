#include "render/camera.hpp"

#include "base/fail.hpp"
#include "render/convert.hpp"

namespace voxlume::render {
namespace {

double sight_length(const Camera& camera) {
  return length(camera.target.value_or(Double3{}) - camera.eye.value_or(Double3{}));
}

double half_tangent(const Camera& camera) { return std::tan(radians(camera.fov_degrees) / 2); }

/// Rays from very far away start this much nearer, where floats are fine enough, yet well before the scene
/// and the ground in view.
double empty_depth(const Camera& camera, const Film& film, const Bounds& scene, const CameraAxes& axes) {
  if (scene.empty()) return 0;
  const double depth = dot(scene.center() - camera.eye.value_or(Double3{}), axes.forward);
  const double view =
      std::max(depth, sight_length(camera)) * half_tangent(camera) * (1 + 1.0 * film.width / film.height);
  return std::max(depth - 32 * (length(scene.size()) + view), 0.0);
}

void project_flat(const Camera& camera, const Film& film, const CameraAxes& axes, double skip,
                  layout::Camera& view) {
  const double step = 2 * half_tangent(camera) / film.height;
  const bool parallel = camera.projection == Projection::orthographic;
  const double width = step * (parallel ? sight_length(camera) : skip), angle = parallel ? 0 : step;
  const auto plane = [&](Double3 center, double pixel) {
    const Double3 per_x = axes.right * pixel, per_y = axes.up * -pixel;
    return layout::Camera::Linear{to_layout(center - (per_x * film.width + per_y * film.height) / 2),
                                  to_layout(per_x), to_layout(per_y)};
  };
  view.origin = plane(camera.eye.value_or(Double3{}) + axes.forward * skip, width);
  view.direction = plane(axes.forward, angle);
  view.pixel_width = static_cast<float>(width);
  view.pixel_angle = static_cast<float>(angle);
  view.depth_axis = view.forward;
}

/// Takes `pixels` to `span`, with 0 in the middle.
layout::Camera::Axis centered(double span, int pixels) {
  return {static_cast<float>(span / pixels), static_cast<float>(-span / 2)};
}

/// Gives the film the units that `kernel/path/camera.hpp` reads it in.
void project_around(const Camera& camera, const Film& film, layout::Camera& view) {
  constexpr auto turn = static_cast<float>(radians(360));
  if (camera.projection == Projection::rig) {
    const RigAtlas atlas = atlas_of(camera.rig);
    view.projection = layout::Projection::rig;
    view.x = {static_cast<float>(1.0 * atlas.columns / film.width), 0};
    view.y = {static_cast<float>(1.0 * atlas.rows / film.height), 0};
    view.columns = atlas.columns;
    view.face_count = atlas.faces;
    view.pixel_angle = std::min(view.x.scale, view.y.scale) * turn / 4;
    return;
  }
  if (camera.projection == Projection::fisheye) {
    const double pixel = camera.fov_degrees / 360.0 / std::min(film.width, film.height);
    view.projection = layout::Projection::fisheye;
    view.x = centered(pixel * film.width, film.width);
    view.y = centered(-pixel * film.height, film.height);
    view.rim_turns = camera.fov_degrees / 720;
  } else {
    const bool sphere = camera.projection == Projection::equirect;
    view.projection = sphere ? layout::Projection::equirect : layout::Projection::cylindrical;
    view.x = centered(1, film.width);
    view.y = centered(sphere ? -0.5 : -2 * half_tangent(camera), film.height);
  }
  view.pixel_angle = view.x.scale * turn;
}

}  // namespace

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

Film scaled(Film film, float scale) {
  for (int* side : {&film.width, &film.height})
    *side = std::max(static_cast<int>(std::lround(static_cast<float>(*side) * scale)), 1);
  return film;
}

layout::Camera to_layout(const Camera& camera, const Film& film, const Bounds& scene) {
  const Double3 eye = camera.eye.value_or(Double3{}), sight = camera.target.value_or(Double3{}) - eye;
  if (!(length(sight) > 0)) fail("the camera's eye and target are the same point");
  const CameraAxes axes(sight, camera.up);
  layout::Camera view{.right = to_layout(axes.right),
                      .up = to_layout(axes.up),
                      .forward = to_layout(axes.forward),
                      .eye = to_layout(eye)};
  double skip = 0;
  if (is_flat(camera.projection)) {
    skip = empty_depth(camera, film, scene, axes);
    project_flat(camera, film, axes, skip, view);
  } else {
    project_around(camera, film, view);
  }
  if (const Lens& lens = camera.lens; lens.f_number) {
    const double focus = lens.focus_distance ? *lens.focus_distance : length(sight);
    const double radius = (lens.focal_length ? *lens.focal_length : focus / 10) / *lens.f_number / 2;
    view.has_lens = true;
    view.lens_radius = static_cast<float>(radius * (1 - skip / focus));
    view.lens_slope = static_cast<float>(radius / focus);
  }
  return view;
}

}  // namespace voxlume::render
