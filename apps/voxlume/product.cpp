#include "product.hpp"

#include <algorithm>

#include <voxlume/movie.hpp>

#include "errors.hpp"
#include "open_scene.hpp"
#include "outputs.hpp"

namespace voxlume::app {
namespace {

/// A GIF is large for its size and has few colours, so more than this would be wasted on it.
constexpr int gif_side = 480, longest_gif_side = 640, gif_spp = 16;
constexpr float gif_fps = 20;

constexpr int sprite_side = 128;
/// Level edges then rise one pixel in two, as in `View::dimetric`.
constexpr float sprite_elevation = 30;

std::string default_pattern(const Motion& motion, FrameRange frames, const Film& film) {
  if (motion.sprites) return "{name}_sprites.png";
  return fmt::format("{{name}}{}.{}", frames.count() > 1 ? "_####" : "", film.passes ? "exr" : "png");
}

Product::Kind kind_of(const Motion& motion, const std::string& pattern) {
  using enum Product::Kind;
  if (!motion.sprites) return !is_movie(pattern) ? pictures : extension_of(pattern) == ".gif" ? gif : video;
  if (extension_of(pattern) != ".png") fail<UsageError>("-o: a sprite sheet is a .png file");
  return sprites;
}

ImageKind kind_of_picture(const std::string& pattern) {
  try {
    return image_kind(pattern);
  } catch (const Error& error) {
    fail<UsageError>("-o: {}, or for a movie in .gif or .mp4", error.what());
  }
}

Camera named_camera(const Scene& scene, const std::string& name) {
  const auto found = std::ranges::find(scene.cameras, name, &NamedCamera::name);
  if (found != scene.cameras.end()) return found->camera;
  std::vector<std::string> names(scene.cameras.size());
  std::ranges::transform(scene.cameras, names.begin(), &NamedCamera::name);
  fail("{}", unknown_name("camera", name, names));
}

void begin_sprites(Settings& settings) {
  settings.camera = {.projection = Projection::orthographic, .elevation_degrees = sprite_elevation};
  Film& film = settings.film;
  film.width = film.height = sprite_side;
  film.filter = Filter::box;
  film.transparent = true;
  if (settings.ground.mode == GroundMode::on) settings.ground.mode = GroundMode::off;
}

/// Only a scene file's own size is meant for whatever is made of it.
void size_gif(Film& film, const std::string& name) {
  const bool is_usual = film.width == Film{}.width && film.height == Film{}.height;
  if (is_scene_file(name) && !is_usual) return;
  if (!is_built_in(name) && is_usual) film.width = film.height = gif_side;
  const int longest = std::max({film.width, film.height, longest_gif_side});
  for (int* side : {&film.width, &film.height}) *side = std::max(*side * longest_gif_side / longest, 1);
}

}  // namespace

Product::Product(const RenderOptions& options, const Settings& asked)
    : frames(options.frames.value_or(FrameRange{asked.sampling.frame, asked.sampling.frame})),
      pattern(options.output.value_or(default_pattern(options.motion, frames, asked.film))),
      kind(kind_of(options.motion, pattern)) {
  if (is_loose()) image = kind_of_picture(pattern);
  Film film = asked.film;
  const std::vector<std::string> losses = fit_to_format(film, pattern);
  if (!losses.empty()) fail<UsageError>("-o: {}", losses.front());
}

std::vector<std::filesystem::path> Product::paths(const std::string& scene) const {
  std::vector<std::filesystem::path> paths(is_loose() ? frames.count() : 1);
  for (int i = 0; i < std::ssize(paths); ++i) paths[i] = output_path(pattern, scene, frames.first + i);
  if (kind == Kind::sprites) paths.push_back(index_path(paths.front()));
  return paths;
}

std::vector<std::string> Product::settle(const RenderOptions& options, const std::string& name,
                                         Scene& scene) const {
  const auto given = [&](const char* parameter) {
    return !last_text(options.assignments, parameter).empty();
  };
  Settings& settings = scene.settings;
  Sampling& sampling = settings.sampling;
  const auto until_clean = [&] { return !sampling.spp && !sampling.time_limit_seconds; };
  if (kind == Kind::sprites) begin_sprites(settings);
  if (kind == Kind::gif && sampling.fps == Sampling{}.fps) sampling.fps = gif_fps;
  if (options.camera) settings.camera = named_camera(scene, *options.camera);
  // The camera that a model was saved with was not placed to go round it.
  if (options.motion.sprites || (options.motion.turntable && !is_scene_file(name))) scene.cameras.clear();

  assign(options.assignments, scene);

  std::vector<std::string> warnings = fit_to_format(settings.film, pattern);
  if (sampling.mode != Mode::bvh && given("bvh.level"))
    warnings.emplace_back("--bvh-level has no effect without --mode bvh");
  if (kind == Kind::sprites) {
    Camera& camera = settings.camera;
    if (!is_flat(camera.projection)) fail("sprites need the orthographic or the perspective projection");
    if (!camera.eye && !camera.azimuth_degrees) camera.azimuth_degrees = camera.view == View::free ? 0 : 45;
    return warnings;
  }
  if (kind == Kind::gif) {
    if (!given("film.width") && !given("film.height")) size_gif(settings.film, name);
    if (until_clean() && !is_interactive(sampling.mode)) sampling.spp = gif_spp;
    if (sampling.fps > Movie::most_gif_fps) {
      sampling.fps = Movie::most_gif_fps;
      warnings.push_back(fmt::format("a GIF plays at most {} frames a second, and gets that", sampling.fps));
    }
  }
  if (!is_built_in(name)) return warnings;
  suit_built_in_camera(options.assignments, name, settings);
  if (until_clean() && sampling.mode == Mode::path && sampling.denoise != Denoise::off)
    sampling.spp = samples::ample_spp(name);
  return warnings;
}

int Product::settling_frames(Mode mode, const Run& run, int step) const {
  // A lone picture has no frames before it to lean on, and neither have a sprite and the start of a movie.
  // Shadows that move with the sun would be smeared.
  const bool leans = is_loose() || (mode == Mode::realtime && step > 0 && !run.changes_light());
  const bool settles = run.count() == 1 || kind == Kind::sprites || !leans;
  return !settles ? 1 : mode == Mode::texel ? 64 : mode == Mode::direct ? 8 : 32;
}

std::filesystem::path index_path(std::filesystem::path sheet) { return sheet.replace_extension(".json"); }

}  // namespace voxlume::app
