#include "overrides.hpp"

#include <algorithm>
#include <cstdlib>

#include <voxlume/files.hpp>
#include <voxlume/parameters.hpp>

#include "errors.hpp"
#include "scene_options.hpp"

namespace voxlume::app {
namespace {

/// Throws `Error`, with the nearest name, unless this is a setting's.
void check_name(const std::string& name) {
  std::vector<std::string> names;
  for (const Parameter& parameter : parameters<Settings>()) names.push_back(parameter.name);
  for (const SceneOption& option : scene_options()) names.push_back(option.parameter.name);
  if (!std::ranges::contains(names, name)) fail("{}", unknown_name("parameter", name, names));
}

void assign_one(const Assignment& assignment, Scene& scene) {
  const auto& [parameter, text] = assignment;
  if (parameter == map_setting) return scene.settings.environment.map.reset();
  if (parameter == cube_setting) return scene.settings.film.cube.reset();
  if (find_scene_option(parameter) != nullptr) return static_cast<void>(chosen_options({&assignment, 1}));
  check_name(parameter);
  if (const float angle = std::strtof(text.c_str(), nullptr); parameter == "camera.fov" && angle >= 360) {
    // Past the parameter's range: the projection, which may be named later, ignores it or states its own.
    scene.settings.camera.fov_degrees = angle;
    return;
  }
  set_parameter(scene.settings, parameter, text);

  constexpr std::string_view prefix = "camera.";
  if (!parameter.starts_with(prefix)) return;
  // Saying where to stand overrules the file's cameras; a change of lens or aim applies to them.
  const std::string member = parameter.substr(prefix.size());
  if (member == "eye" || member == "azimuth" || member == "elevation") scene.cameras.clear();
  for (NamedCamera& named : scene.cameras) set_parameter(named.camera, member, text);
}

float usual_fov(Projection projection) {
  if (is_flat(projection)) return Camera{}.fov_degrees;
  return projection == Projection::fisheye ? 180 : 90;
}

/// A width and height at which pixels are square.
std::pair<int, int> usual_size(const Camera& camera) {
  constexpr int around = 2048, face = around / 4;
  switch (camera.projection) {
    case Projection::equirect: return {around, around / 2};
    case Projection::fisheye: return {around / 2, around / 2};
    case Projection::rig: return {atlas_of(camera.rig).columns * face, atlas_of(camera.rig).rows * face};
    case Projection::cylindrical: {
      const double height = around * std::tan(radians(camera.fov_degrees) / 2) / std::numbers::pi;
      return {around, static_cast<int>(std::clamp<double>(std::round(height), 1, around))};
    }
    default: return {Film{}.width, Film{}.height};
  }
}

}  // namespace

std::string last_text(std::span<const Assignment> assignments, std::string_view parameter) {
  std::string text;
  for (const Assignment& assignment : assignments) {
    if (assignment.parameter == parameter) text = assignment.text;
  }
  return text;
}

void assign(std::span<const Assignment> assignments, Scene& scene) {
  const auto given = [&](std::string_view parameter) { return !last_text(assignments, parameter).empty(); };
  Camera& camera = scene.settings.camera;
  Film& film = scene.settings.film;
  const Projection before = camera.projection;
  // A table made for the screen has its own tone curve.
  if (given(cube_setting)) film.tonemap = ToneMap::none;
  for (const Assignment& assignment : assignments) assign_one(assignment, scene);
  if (camera.projection == Projection::equirect || camera.projection == Projection::rig)
    camera.fov_degrees = usual_fov(camera.projection);

  // The scene's angle and size were meant for another kind of picture.
  if (camera.projection == before || (is_flat(camera.projection) && is_flat(before))) return;
  if (!given("camera.fov")) camera.fov_degrees = usual_fov(camera.projection);
  if (!given("film.width") && !given("film.height")) std::tie(film.width, film.height) = usual_size(camera);
}

void suit_built_in_camera(std::span<const Assignment> assignments, const std::string& name,
                          Settings& settings) {
  const auto open = [&](std::string_view parameter) { return last_text(assignments, parameter).empty(); };
  if (!open("camera.eye")) return;
  const Camera suited = samples::suited_camera(name, settings);
  Camera& camera = settings.camera;
  camera.eye = suited.eye;
  if (!open("camera.target")) return;
  camera.target = suited.target;
  if (open("camera.fov")) camera.fov_degrees = suited.fov_degrees;
}

NamedFiles::NamedFiles(std::span<const Assignment> assignments) {
  if (const std::string path = last_text(assignments, map_setting); !path.empty())
    map_ = std::make_shared<Image>(load_image(paths_.emplace_back(path)));
  if (const std::string path = last_text(assignments, cube_setting); !path.empty())
    cube_ = std::make_shared<ColorCube>(load_cube(paths_.emplace_back(path)));
}

void NamedFiles::give_to(Settings& settings) const {
  if (map_) settings.environment.map = map_;
  if (cube_) settings.film.cube = cube_;
}

}  // namespace voxlume::app
