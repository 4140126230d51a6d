/// Every setting, declared once. Scene files, the command and the reference page are loops over these.
#include <limits>

#include <voxlume/scene.hpp>

#include "params/table.hpp"

namespace voxlume::params {
namespace {

constexpr Range elevation{-90, 90};
constexpr Range natural{0, std::numeric_limits<int>::max()};

Table<Effects> effects_table() {
  return {
      row(&Effects::bloom, "bloom", share, "", "The share of light that spreads into a glow"),
      row(&Effects::aberration, "aberration", {0, 0.1}, "heights",
          "How far red and blue part at the corners"),
      row(&Effects::grain, "grain", share, "", "Film grain of 8-bit output; 0.03 is plain to see"),
      row(&Effects::shutter, "shutter", share, "frames", "Motion blur in real time; 0.5 is a film camera's"),
  };
}

Table<Realtime> realtime_table() {
  return {
      row(&Realtime::restir_di, "restir_di", {"auto", "on", "off"}, "Reuses samples of lights"),
      row(&Realtime::restir_gi, "restir_gi", {"auto", "on", "off"}, "Reuses samples of indirect light"),
      row(&Realtime::cache, "cache", {"auto", "on", "off"}, "Ends paths in a cache of light"),
      row(&Realtime::glass, "glass", "What glass reflects or scatters, and the light of fog"),
      row(&Realtime::denoiser, "denoiser", "Filters light over time and space"),
      row(&Realtime::antialias, "antialias", "Jitters the camera and blends frames"),
      row(&Realtime::show, "show",
          {"picture", "depth", "ids", "motion", "normal", "albedo", "direct", "indirect", "cache", "diffuse",
           "specular", "glass", "history"},
          "What a stage has made, in place of the picture"),
  };
}

Table<Texels> texel_table() {
  return {
      row(&Texels::resolution, "resolution", {1, 64}, "texels",
          "Along the edge of a near voxel; a power of two"),
      row(&Texels::samples, "samples", {16, 1 << 14}, "", "A texel that has this many costs no more rays"),
      row(&Texels::memory_mb, "memory", {1, 4096}, "MB",
          "For stored light; with too little, texels are coarser"),
  };
}

Table<Direct> direct_table() {
  return {
      row(&Direct::lighting, "lighting", "Without it, each surface shows its own colour"),
      row(&Direct::shadows, "shadows", "The sun's hard shadows"),
      row(&Direct::reflections, "reflections", "In mirrors, glass and gloss"),
  };
}

Table<BvhView> bvh_table() {
  return {
      row(&BvhView::level, "level", {0, 1024}, "",
          "Depth of the boxes; the root is 0, and auto has a few hundred"),
      row(&BvhView::shrink, "shrink", {0, 0.9}, "", "The share of its size that a box loses"),
      row(&BvhView::heat, "heat", "The cost of each camera ray, in place of the boxes"),
  };
}

Table<Film> film_table() {
  Table<Film> rows{
      row(&Film::width, "width", picture_side, "pixels", "Width of the picture"),
      row(&Film::height, "height", picture_side, "pixels", "Height of the picture"),
      row(&Film::filter, "filter", {"box", "tent", "gaussian"}, "Pixel filter; box is the plain mean"),
      row(&Film::tonemap, "tonemap", {"natural", "neutral", "agx", "aces", "reinhard", "none"},
          "Tone map of 8-bit output; none is the plain sRGB curve"),
      row(&Film::exposure_ev, "exposure", {-64, 64}, "stops", "Brightens 8-bit output"),
      row(&Film::transparent, "transparent", "Gives the picture an alpha, and no background"),
      row(&Film::passes, "passes", "Adds depth, normal, albedo and id layers to an EXR"),
  };
  nest(rows, &Film::effects, "effects", effects_table());
  return rows;
}

Table<Sampling> sampling_table() {
  return {
      row(&Sampling::mode, "mode", {"path", "realtime", "texel", "direct", "bvh"},
          "How light is computed; path converges to the truth"),
      row(&Sampling::spp, "spp", {1, 1 << 24}, "", "Samples in every pixel; auto goes on until clean"),
      row(&Sampling::time_limit_seconds, "time_limit", {0, 1e9, true}, "seconds", "Time for each frame"),
      row(&Sampling::bounces, "bounces", {0, 1024}, "",
          "Most scattering events on a path; 1 is direct light"),
      row(&Sampling::denoise, "denoise", {"auto", "off", "oidn", "builtin"},
          "auto is oidn if it can run, and otherwise builtin; off has no bias"),
      row(&Sampling::seed, "seed", natural, "", "Chooses the random numbers"),
      row(&Sampling::frame, "frame", natural, "", "Frame number; each has its own random numbers"),
      row(&Sampling::lamps, "lamps", {"auto", "power", "tree"},
          "How a lamp is chosen; only the noise differs"),
      row(&Sampling::mipmaps, "mipmaps", {"auto", "on", "off"},
          "Averages distant texels; auto does unless denoise is off"),
      row(&Sampling::fps, "fps", {0.01, 1000}, "per second", "Frame n is at n / fps seconds"),
      row(&Sampling::scale, "scale", {0.1, 1}, "",
          "Traces at this fraction of the size; auto is 1, or in real time what the time limit allows"),
  };
}

Table<Environment> environment_table() {
  return {
      row(&Environment::radiance, "radiance", light, "radiance", "The same from all sides; auto is the sky"),
      row(&Environment::sky_strength, "sky_strength", {0, 1e6}, "", "Multiplies the sky's brightness"),
      row(&Environment::map_strength, "map_strength", {0, 1e6}, "", "Multiplies a map's brightness"),
      row(&Environment::rotation_degrees, "rotation", turn, "degrees",
          "Turns a map anticlockwise, as seen from above"),
      row(&Environment::haze, "haze", {0, 20}, "", "Dust and droplets in the sky; 1 is a fair day"),
  };
}

Table<Sun> sun_table() {
  return {
      row(&Sun::azimuth_degrees, "azimuth", turn, "degrees",
          "From +Z toward +X; auto is to the left of a framing camera"),
      row(&Sun::elevation_degrees, "elevation", elevation, "degrees", "Above the horizon"),
      row(&Sun::diameter_degrees, "diameter", {0.05, 90}, "degrees", "A wider sun casts softer shadows"),
      row(&Sun::irradiance, "irradiance", light, "irradiance",
          "On a surface that faces the sun; with auto only the sky has a sun"),
      row(&Sun::hour, "hour", {0, 24}, "hours",
          "Solar time, which replaces azimuth and elevation; north is -Z"),
      row(&Sun::latitude_degrees, "latitude", elevation, "degrees", "North of the equator, for the hour"),
      row(&Sun::day, "day", {1, 366}, "", "Day of the year, for the hour"),
  };
}

Table<Fog> fog_table() {
  return {
      row(&Fog::density, "density", {0, 1e12}, "per unit",
          "Collisions; about a third of light goes 1 / density unscattered"),
      row(&Fog::color, "color", share, "", "What each collision leaves of white"),
      row(&Fog::anisotropy, "anisotropy", mean_cosine, "",
          "Above 0 scatters forward, so that light shafts glow"),
      row(&Fog::height, "height", {0, 1e12}, "",
          "Above the bottom of the scene; auto covers all things and lights"),
      row(&Fog::distance, "distance", {0, 1e12, true}, "",
          "In texel and direct modes, things have faded into the sky there"),
  };
}

Table<Ground> ground_table() {
  return {
      row(&Ground::mode, "mode", {"auto", "on", "off", "shadow"},
          "An endless floor; auto has none under a map or constant environment, on transparent film, or "
          "above the camera"),
      row(&Ground::color, "color", share, "", "Albedo of the floor"),
  };
}

Table<Lens> lens_table() {
  constexpr Range distance{1e-9, 1e12};
  return {
      row(&Lens::f_number, "f_number", {0.1, 1e4}, "", "A smaller number blurs more; auto is a pinhole"),
      row(&Lens::focus_distance, "focus_distance", distance, "",
          "How far away things are sharp; auto is a given target, or the middle of the picture"),
      row(&Lens::focal_length, "focal_length", distance, "",
          "The aperture times the f-number; auto is a tenth of the focus distance"),
  };
}

Table<Camera> camera_table() {
  Table<Camera> rows{
      row(&Camera::eye, "eye", place, "", "Where the camera is; auto frames the scene"),
      row(&Camera::target, "target", place, "", "What it looks at; auto is the scene's centre"),
      row(&Camera::up, "up", place, "", "The direction that is up in the picture"),
      row(&Camera::fov_degrees, "fov", {0, 360, true}, "degrees",
          "Vertical field of view, under 180; across a fisheye's circle, 1 to 359"),
      row(&Camera::projection, "projection",
          {"perspective", "orthographic", "equirect", "cylindrical", "fisheye", "rig"},
          "How directions map to the picture"),
      row(&Camera::rig, "rig", {"cube", "walls", "walls_and_floor"}, "The faces of the rig projection"),
      row(&Camera::view, "view", {"free", "isometric", "dimetric"},
          "Of a framing camera: orthographic, from a corner; dimetric is 2:1"),
      row(&Camera::azimuth_degrees, "azimuth", turn, "degrees",
          "Of a framing camera: from +Z toward +X; auto shows the most"),
      row(&Camera::elevation_degrees, "elevation", elevation, "degrees",
          "Of a framing camera: above the horizon; auto suits the shape"),
  };
  nest(rows, &Camera::lens, "lens", lens_table());
  return rows;
}

Table<Settings> settings_table() {
  Table<Settings> rows;
  nest(rows, &Settings::camera, "camera", table<Camera>());
  nest(rows, &Settings::film, "film", film_table());
  nest(rows, &Settings::sampling, "sampling", sampling_table());
  nest(rows, &Settings::realtime, "realtime", realtime_table());
  nest(rows, &Settings::texel, "texel", texel_table());
  nest(rows, &Settings::direct, "direct", direct_table());
  nest(rows, &Settings::bvh, "bvh", bvh_table());
  nest(rows, &Settings::environment, "environment", environment_table());
  nest(rows, &Settings::sun, "sun", sun_table());
  nest(rows, &Settings::fog, "fog", fog_table());
  nest(rows, &Settings::ground, "ground", ground_table());
  rows.push_back(row(&Settings::compress_textures, "compress_textures",
                     "Block-compresses textures, to save memory at some loss"));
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
  static const Table<Camera> rows = camera_table();
  return rows;
}

}  // namespace voxlume::params
