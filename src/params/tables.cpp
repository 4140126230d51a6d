/// Every parameter, declared once. Scene files, the command and the reference page are loops over these.
#include <limits>

#include <voxlume/scene.hpp>

#include "params/table.hpp"

namespace voxlume::params {
namespace {

constexpr Range share{0, 1};
constexpr Range place{-1e12, 1e12};
/// Leaves a float room for a light's area and for the sum of its samples.
constexpr Range light{0, 1e20};
constexpr Range side{1, 32'768};
constexpr Range azimuth{-360, 360};
constexpr Range elevation{-90, 90};
constexpr Range natural{0, std::numeric_limits<int>::max()};

Table<Film> film_table() {
  return {
      row(&Film::width, "width", side, "pixels", "Width of the picture"),
      row(&Film::height, "height", side, "pixels", "Height of the picture"),
      row(&Film::filter, "filter", {"box", "tent", "gaussian"}, "Pixel filter; box is the plain mean"),
      row(&Film::tonemap, "tonemap", {"natural", "neutral", "agx", "aces", "reinhard", "none"},
          "Tone map of 8-bit output; none is the plain sRGB curve"),
      row(&Film::exposure_ev, "exposure", {-64, 64}, "stops", "Brightens 8-bit output"),
  };
}

Table<Sampling> sampling_table() {
  return {
      row(&Sampling::mode, "mode", {"path"}, "How light is computed; path converges to the truth"),
      row(&Sampling::spp, "spp", {1, 1 << 24}, "", "Samples in every pixel; auto goes on until clean"),
      row(&Sampling::time_limit_seconds, "time_limit", {0, 1e9, true}, "seconds", "Time for each frame"),
      row(&Sampling::bounces, "bounces", {0, 1024}, "",
          "Most scattering events on a path; 1 is direct light"),
      row(&Sampling::denoise, "denoise", {"auto", "off"}, "auto dims rare bright samples; off has no bias"),
      row(&Sampling::seed, "seed", natural, "", "Chooses the random numbers"),
      row(&Sampling::frame, "frame", natural, "", "Frame number; each has its own random numbers"),
  };
}

Table<Environment> environment_table() {
  return {
      row(&Environment::radiance, "radiance", light, "radiance", "The same from all sides; auto is the sky"),
      row(&Environment::sky_strength, "sky_strength", {0, 1e6}, "", "Multiplies the sky's brightness"),
  };
}

Table<Sun> sun_table() {
  return {
      row(&Sun::azimuth_degrees, "azimuth", azimuth, "degrees",
          "From +Z toward +X; auto is to the left of a framing camera"),
      row(&Sun::elevation_degrees, "elevation", elevation, "degrees", "Above the horizon"),
      row(&Sun::diameter_degrees, "diameter", {0.05, 90}, "degrees", "A wider sun casts softer shadows"),
      row(&Sun::irradiance, "irradiance", light, "irradiance",
          "On a surface that faces the sun; with auto only the sky has a sun"),
  };
}

Table<Ground> ground_table() {
  return {
      row(&Ground::mode, "mode", {"auto", "on", "off"},
          "An endless floor; auto has none under a constant environment or above the camera"),
      row(&Ground::color, "color", share, "", "Albedo of the floor"),
  };
}

Table<Settings> settings_table() {
  Table<Settings> rows;
  nest(rows, &Settings::camera, "camera", table<Camera>());
  nest(rows, &Settings::film, "film", film_table());
  nest(rows, &Settings::sampling, "sampling", sampling_table());
  nest(rows, &Settings::environment, "environment", environment_table());
  nest(rows, &Settings::sun, "sun", sun_table());
  nest(rows, &Settings::ground, "ground", ground_table());
  rows.push_back(row(&Settings::model_up, "model_up", {"auto", "y", "z"},
                     "The axis that points to the sky; auto is z for a framed STL file"));
  return rows;
}

}  // namespace

template <>
const Table<Settings>& table() {
  static const Table<Settings> rows = settings_table();
  return rows;
}

template <>
const Table<Camera>& table() {
  static const Table<Camera> rows{
      row(&Camera::eye, "eye", place, "", "Where the camera is; auto frames the scene"),
      row(&Camera::target, "target", place, "", "What it looks at; auto is the scene's centre"),
      row(&Camera::up, "up", place, "", "The direction that is up in the picture"),
      row(&Camera::fov_degrees, "fov", {0, 180, true}, "degrees", "Vertical field of view"),
      row(&Camera::projection, "projection", {"perspective", "orthographic"},
          "An orthographic view is as tall as the perspective view at the target"),
      row(&Camera::azimuth_degrees, "azimuth", azimuth, "degrees",
          "Of a framing camera: from +Z toward +X; auto shows the most"),
      row(&Camera::elevation_degrees, "elevation", elevation, "degrees",
          "Of a framing camera: above the horizon; auto suits the shape"),
  };
  return rows;
}

template <>
const Table<Material>& table() {
  static const Table<Material> rows{
      row(&Material::color, "color", share, "", "Albedo; a metal's reflectance; the tint of each refraction"),
      row(&Material::roughness, "roughness", share, "", "0 is a mirror finish; GGX alpha is its square"),
      row(&Material::metallic, "metallic", share, "", "Share that is metal"),
      row(&Material::specular, "specular", share, "", "Strength of the gloss over the diffuse base"),
      row(&Material::transmission, "transmission", share, "", "Share that is glass"),
      row(&Material::ior, "ior", {1, 5}, "", "Index of refraction"),
      row(&Material::thin, "thin", "Glass is a sheet, and bends no light"),
      row(&Material::emission, "emission", light, "radiance", "Light given off"),
      row(&Material::emit_both_sides, "emit_both_sides", "Otherwise only the front emits"),
      row(&Material::opacity, "opacity", share, "", "Share of a mesh's surface that is there"),
      row(&Material::alpha_cutoff, "alpha_cutoff", share, "",
          "Above 0, the surface is whole where opacity reaches this and absent elsewhere"),
      row(&Material::ignore_texture_alpha, "ignore_texture_alpha", "The colour texture leaves opacity alone"),
  };
  return rows;
}

template <>
const Table<PointLight>& table() {
  static const Table<PointLight> rows{
      row(&PointLight::position, "position", place, "", "Where the light is"),
      row(&PointLight::intensity, "intensity", light, "intensity", "Irradiance times squared distance"),
  };
  return rows;
}

}  // namespace voxlume::params
