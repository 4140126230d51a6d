#include "render/framing.hpp"

#include <algorithm>
#include <array>

#include <voxlume/parameters.hpp>

#include "render/best_side.hpp"
#include "render/camera.hpp"
#include "render/convert.hpp"
#include "render/outline.hpp"
#include "render/ray_query.hpp"
#include "render/standpoints.hpp"

namespace voxlume::render {
namespace {

/// The share of the picture's width or height that a framed scene fills.
constexpr double fill = 0.86;

Double3 center_of(const DeviceScene& built) {
  return built.bounds().empty() ? Double3{} : built.bounds().center();
}

/// Pushes the four sides of the view in until each touches the scene.
Camera fit(const Scene& scene, const DeviceScene& built, Camera camera, const Film& film) {
  const CameraAxes axes(
      -direction_at(camera.azimuth_degrees.value_or(0), camera.elevation_degrees.value_or(0)), camera.up);
  const double tangent = std::tan(radians(camera.fov_degrees) / 2) * fill;
  const std::array tangents{tangent * film.width / film.height, tangent};
  const std::array across{axes.right, axes.up};
  const bool converges = camera.projection == Projection::perspective;

  // Right, left, top and bottom: each side's outward normal, and how far the scene reaches along it.
  std::array<Double3, 4> normals;
  std::array<double, 4> reach{-Bounds::far, -Bounds::far, -Bounds::far, -Bounds::far};
  for (int i = 0; i < 4; ++i)
    normals[i] = across[i / 2] * (i % 2 == 0 ? 1 : -1) - axes.forward * (converges ? tangents[i / 2] : 0);
  Double3 target = camera.target.value_or(center_of(built));
  visit_outline(
      scene, built.extents(), built.to_render(), Outline::quick, [&](Double3 center, double radius) {
        for (int i = 0; i < 4; ++i) {
          reach[i] = std::max(
              reach[i], dot(center - target, normals[i]) + (radius > 0 ? radius * length(normals[i]) : 0));
        }
      });

  const double size = length(built.bounds().size());
  double distance = 0.01 * size;
  for (std::size_t i = 0; i < 2; ++i) {
    const double shift = camera.target ? 0 : (reach[2 * i] - reach[2 * i + 1]) / 2;
    target = target + across[i] * shift;
    distance = std::max(distance, std::max(reach[2 * i] - shift, reach[2 * i + 1] + shift) / tangents[i]);
  }
  if (!converges && distance < 2 * size) {
    // The same view from farther off, where nothing is behind the film.
    camera.fov_degrees =
        static_cast<float>(2 * std::atan(tangent / fill * distance / (2 * size)) / radians(1));
    distance = 2 * size;
  }
  camera.target = target;
  camera.eye = target - axes.forward * distance;
  return camera;
}

Camera frame_flat(const Scene& scene, const DeviceScene& built, Camera camera, const Film& film) {
  const Double3 size = built.bounds().size();
  float first_azimuth = front_azimuth;
  if (camera.view != View::free) {
    // A level diagonal's slope in the picture is the sine of the elevation.
    const double slope = camera.view == View::isometric ? std::numbers::inv_sqrt3 : 0.5;
    camera.elevation_degrees = static_cast<float>(std::asin(slope) / radians(1));
    camera.projection = Projection::orthographic;
    camera.view = View::free;
    first_azimuth = 45;
  }
  const double breadth = std::min(size.x, size.z), flatness = breadth > size.y ? 1 - size.y / breadth : 0;
  camera.elevation_degrees = camera.elevation_degrees.value_or(static_cast<float>(20 + 18 * flatness));
  if (camera.azimuth_degrees) return fit(scene, built, camera, film);
  std::array<Camera, 4> sides;
  for (int i = 0; i < 4; ++i) {
    camera.azimuth_degrees = first_azimuth + 90 * static_cast<float>(i);
    sides[i] = fit(scene, built, camera, film);
  }
  return sides[best_side(sides, film, built)];
}

bool is_panorama(const Camera& camera) {
  return !is_flat(camera.projection) && camera.projection != Projection::fisheye;
}

/// Raises or lowers a panorama's target to its eye, so that the horizon is straight.
Camera levelled(Camera camera) {
  if (!is_panorama(camera) || !camera.eye || !camera.target || camera.eye == camera.target) return camera;
  const Double3 sight = *camera.target - *camera.eye;
  const Double3 ahead = cross(normalize(camera.up), CameraAxes(sight, camera.up).right);
  camera.target = *camera.eye + normalize(ahead) * length(sight);
  return camera;
}

/// `camera`, standing where a pinhole of this angle frames the scene in a square picture.
Camera placed_as_pinhole(const Scene& scene, const DeviceScene& built, Camera camera, float fov_degrees) {
  Camera pinhole = camera;
  pinhole.projection = Projection::perspective;
  pinhole.view = View::free;
  pinhole.fov_degrees = fov_degrees;
  if (is_panorama(camera)) pinhole.elevation_degrees = camera.elevation_degrees.value_or(fov_degrees / 6);
  pinhole = frame_flat(scene, built, pinhole, {.width = 1, .height = 1});
  camera.eye = pinhole.eye;
  camera.target = pinhole.target;
  camera.azimuth_degrees = pinhole.azimuth_degrees;
  return camera;
}

/// From so near that the scene filled the circle, its nearest part would hide the rest.
Camera frame_fisheye(const Scene& scene, const DeviceScene& built, const Camera& asked) {
  Camera camera = placed_as_pinhole(scene, built, asked, std::min(asked.fov_degrees, 125.0f));
  const Double3 target = asked.target.value_or(center_of(built));
  const Double3 back = camera.eye.value_or(target) - camera.target.value_or(target);
  const double least_distance = 0.55 * length(built.bounds().size());
  if (length(back) < least_distance) {
    camera.target = target;
    camera.eye = target + normalize(back) * least_distance;
  }
  return camera;
}

/// A panorama stands close before the scene, or within it if it shows more from there.
Camera frame_panorama(const Scene& scene, const DeviceScene& built, const Camera& asked) {
  const bool is_band = asked.projection == Projection::cylindrical;
  Camera camera =
      placed_as_pinhole(scene, built, asked, is_band ? std::min(asked.fov_degrees * 7 / 9, 70.0f) : 70);
  if (asked.target) return camera;
  if (asked.azimuth_degrees || asked.elevation_degrees) return levelled(camera);

  // Every kind is judged by the whole sphere, so that all choose one place.
  camera.projection = Projection::equirect;
  std::vector<Camera> choices{levelled(camera)};
  camera.azimuth_degrees.reset();
  for (const Double3 eye : standpoints(built)) {
    camera.eye = eye;
    camera.target = eye - Double3{0, 0, max_component(built.bounds().size()) / 4};
    if (!is_buried(scene, built, eye) && is_lit(camera, built)) choices.push_back(levelled(camera));
  }
  camera = choices[best_side(choices, {.width = 2, .height = 1}, built)];
  camera.projection = asked.projection;
  return camera;
}

Camera frame_scene(const Scene& scene, const DeviceScene& built, Camera camera, const Film& film) {
  if (!(max_component(built.bounds().size()) > 0)) {
    camera.target = camera.target.value_or(center_of(built));
    camera.eye = *camera.target + Double3{0, 0, 1};
    return camera;
  }
  if (is_flat(camera.projection)) return frame_flat(scene, built, camera, film);
  return is_panorama(camera) ? frame_panorama(scene, built, camera) : frame_fisheye(scene, built, camera);
}

/// The depths at which a grid of rays meets the scene, over this middle share of a flat picture's sides.
std::vector<double> depths_seen(const Camera& camera, const Film& film, const DeviceScene& built,
                                double share) {
  constexpr int side = 32;
  const layout::Camera view = to_layout(camera, film, built.bounds());
  const auto place = [&](int i) { return 0.5 + ((i + 0.5) / side - 0.5) * share; };
  RayQuery rays;
  for (int i = 0; i < side * side; ++i) {
    const auto at = [&](const layout::Camera::Linear& map) {
      return Float3(from_layout(map.at_corner) + from_layout(map.per_x) * (place(i % side) * film.width) +
                    from_layout(map.per_y) * (place(i / side) * film.height));
    };
    rays.add(at(view.origin), at(view.direction));
  }
  rays.run(built, layout::Query::closest, true);
  std::vector<double> depths;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    if (rays.hit(i))
      depths.push_back(dot(Double3(rays.origin(i)) - from_layout(view.eye), from_layout(view.forward)) +
                       rays.t[i]);
  }
  return depths;
}

bool holds(const Bounds& box, Double3 point) { return min(max(point, box.lower), box.upper) == point; }

}  // namespace

Camera choose_camera(const Scene& scene, const Settings& settings, const DeviceScene& built) {
  const Camera& asked = settings.camera;
  const Camera usual;
  Camera camera = moved(asked, built.to_render());
  if (asked.up == usual.up) camera.up = usual.up;  // The model's own vertical.
  if (asked.eye) {
    if (asked.target) return camera;
    camera.target = center_of(built);
    // A view all round often stands at the very centre.
    if (!is_flat(camera.projection) && camera.target == camera.eye) camera.target->z -= 1;
    return levelled(camera);
  }
  const bool aimed = asked.azimuth_degrees || asked.elevation_degrees || asked.view != usual.view;
  if (!aimed && !scene.cameras.empty()) {
    Camera stored = moved(scene.cameras.front().camera, built.to_render());
    if (asked.target) stored.target = camera.target;
    if (asked.fov_degrees != usual.fov_degrees) stored.fov_degrees = asked.fov_degrees;
    if (asked.projection != usual.projection) stored.projection = asked.projection;
    if (asked.up != usual.up) stored.up = camera.up;
    if (asked.rig != usual.rig) stored.rig = asked.rig;
    if (asked.lens != usual.lens) stored.lens = asked.lens;
    validate(Settings{.camera = {.fov_degrees = stored.fov_degrees,
                                 .projection = stored.projection,
                                 .rig = stored.rig,
                                 .lens = stored.lens}});
    if (!stored.eye) return frame_scene(scene, built, stored, settings.film);
    stored.target = stored.target.value_or(center_of(built));
    if (stored.eye != stored.target && !is_buried(scene, built, *stored.eye)) {
      if (is_flat(asked.projection)) {
        if (!is_flat(stored.projection) || !depths_seen(stored, settings.film, built, 1).empty())
          return stored;
      } else if (holds(built.bounds(), *stored.eye)) {
        // From where a narrow view frames the scene, a wide one would show a speck.
        if (is_panorama(stored)) stored.up = camera.up;
        return asked.target ? stored : levelled(stored);
      }
    }
  }

  return frame_scene(scene, built, camera, settings.film);
}

Camera focused(Camera camera, const Settings& settings, const DeviceScene& built) {
  if (!camera.lens.f_number || camera.lens.focus_distance || settings.camera.target ||
      !is_flat(camera.projection))
    return camera;
  std::vector<double> depths = depths_seen(camera, settings.film, built, 1.0 / 3);
  if (depths.empty()) return camera;
  const auto median = depths.begin() + std::ssize(depths) / 2;
  std::ranges::nth_element(depths, median);
  if (*median > 0) camera.lens.focus_distance = static_cast<float>(*median);
  return camera;
}

bool is_buried(const Scene& scene, const DeviceScene& built, Double3 point) {
  const VoxelTables& voxels = built.voxels();
  for (std::size_t i = 0; i < voxels.instances.size(); ++i) {
    const Voxel voxel = voxels.voxel_at(scene, i, point);
    if (voxel && built.materials().is_opaque(material_of(voxels.instances[i], voxel))) return true;
  }
  return false;
}

}  // namespace voxlume::render
