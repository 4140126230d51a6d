#include <algorithm>
#include <array>
#include <chrono>

#include <voxlume/files.hpp>
#include <voxlume/parameters.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "errors.hpp"
#include "interrupt.hpp"
#include "open_scene.hpp"
#include "outputs.hpp"
#include "picture_writer.hpp"
#include "scene_options.hpp"
#include "stats.hpp"

namespace voxlume::app {
namespace {

using Clock = std::chrono::steady_clock;

/// A lone picture in an interactive mode has no frames before it to lean on, so it is given this many.
int settling_frames(Mode mode) { return mode == Mode::texel ? 64 : mode == Mode::direct ? 8 : 32; }

double milliseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

Camera named_camera(const Scene& scene, const std::string& name) {
  const auto found = std::ranges::find(scene.cameras, name, &NamedCamera::name);
  if (found != scene.cameras.end()) return found->camera;
  std::vector<std::string> names(scene.cameras.size());
  std::ranges::transform(scene.cameras, names.begin(), &NamedCamera::name);
  fail("{}", unknown_name("camera", name, names));
}

bool is_scene_file(const std::string& name) { return extension_of(name) == ".json"; }

/// Checks the settings that the command line gives on its own.
Settings settings_of(const RenderOptions& options) {
  Scene trial;
  // A scene file may bring the projection that a wide angle needs.
  if (std::ranges::any_of(options.scenes, is_scene_file))
    trial.settings.camera.projection = Projection::equirect;
  assign(options.assignments, trial);
  checking_option("render", [&] { validate(trial.settings); });
  return trial.settings;
}

std::string default_pattern(FrameRange frames, const Film& film) {
  return fmt::format("{{name}}{}.{}", frames.count() > 1 ? "_####" : "", film.passes ? "exr" : "png");
}

/// The `up` that the settings give, or else the model's vertical: a stored camera's `up` may be tilted.
Double3 turntable_axis(const Scene& scene) {
  const Settings& settings = scene.settings;
  if (settings.camera.up != Camera{}.up) return settings.camera.up;
  return scene.up_axis(settings) == UpAxis::z ? Double3{0, 0, 1} : Double3{0, 1, 0};
}

class RenderCommand {
 public:
  RenderCommand(const RenderOptions& options, const Settings& asked)
      : options_(options),
        built_in_(chosen_options(options.assignments)),
        frames_(options.frames.value_or(FrameRange{asked.sampling.frame, asked.sampling.frame})),
        pattern_(options.output.value_or(default_pattern(frames_, asked.film))),
        kind_(checking_option("-o", [&] { return image_kind(pattern_); })),
        renderer_(options.device),
        console_(options.quiet) {
    Film film = asked.film;
    const std::vector<std::string> losses = fit_to_format(film, pattern_);
    if (!losses.empty()) fail<UsageError>("-o: {}", losses.front());
  }

  int run() {
    plan_outputs();
    const auto start = Clock::now();
    const NamedFiles files(options_.assignments);
    outputs_.protect(files.paths());
    stats_.add_load(milliseconds_since(start));

    std::size_t failures = 0;
    for (const std::string& name : options_.scenes) {
      if (Interrupt::requested()) break;
      try {
        render_scene(name, files);
      } catch (const Error& error) {
        console_.error(error.what());
        ++failures;
      }
    }
    if (options_.stats && wrote_picture_) stats_.save(*options_.stats, renderer_.target());
    return failures == 0 ? exit_done : exit_failed;
  }

 private:
  void plan_outputs() {
    if (options_.stats) outputs_.add(*options_.stats);
    for (const std::string& name : options_.scenes) {
      for (int step = 0; step < frames_.count(); ++step) {
        outputs_.add(output_path(pattern_, name, frames_.first + step));
      }
    }
    for (const std::string& name : options_.scenes) {
      if (!is_built_in(name)) outputs_.protect(std::array{std::filesystem::path(name)});
    }
    outputs_.protect(std::array{built_in_.world_save});
    // One scene's picture could replace another scene's texture, and only loading that scene tells.
    if (options_.scenes.size() == 1 || !outputs_.replaces_files()) return;
    for (const std::string& name : options_.scenes) outputs_.protect(sources_of(name));
  }

  [[nodiscard]] std::vector<std::filesystem::path> sources_of(const std::string& name) const {
    if (is_built_in(name)) return {};
    try {
      return open_scene(name, options_.load).scene.sources;
    } catch (const Error&) {
      return {};  // It is reported when its turn comes.
    }
  }

  /// Runs `work`, whose errors do not know what the scene is called.
  template <class Work>
  static auto naming(const std::string& name, const Work& work) {
    try {
      return work();
    } catch (const Error& error) {
      fail("{}: {}", name, error.what());
    } catch (const std::bad_alloc&) {
      fail("{}: there is not enough memory to render it", name);
    }
  }

  void render_scene(const std::string& name, const NamedFiles& files) {
    const auto start = Clock::now();
    samples::AnimatedScene animated = open_scene(name, options_.load, built_in_);
    Scene& scene = animated.scene;
    console_.warn(name, scene.warnings);
    outputs_.protect(scene.sources);
    // Only a scene file can ask for a picture of its environment alone.
    if (!has_geometry(scene) && !is_scene_file(name) && !animated.follow) {
      fail("{}: there is nothing to draw: it has no triangles or voxels", name);
    }
    CameraMotion motion = options_.motion;
    naming(name, [&] {
      const Camera own = scene.settings.camera;
      if (options_.camera) scene.settings.camera = named_camera(scene, *options_.camera);
      assign(options_.assignments, scene);
      if (is_built_in(name)) suit_built_in_camera(options_.assignments, name, scene.settings);
      if (animated.follow) {
        Camera& camera = scene.settings.camera;
        if (last_text(options_.assignments, "camera.target").empty()) keep_heading(own, camera, motion);
        animated.follow(scene, camera.eye.value_or(camera.target.value_or(Double3{})));
      }
      files.give_to(scene.settings);
      console_.warn(name, fit_to_format(scene.settings.film, pattern_));
    });
    stats_.add_load(milliseconds_since(start));

    // This may build the scene, which the first frame reports as its upload, so it is timed with that frame.
    const auto aiming = Clock::now();
    const Camera camera =
        naming(name, [&] { return motion ? motion.start(renderer_, scene) : scene.settings.camera; });
    const double aiming_ms = milliseconds_since(aiming);

    Sampling& sampling = scene.settings.sampling;
    if (is_interactive(sampling.mode) && frames_.count() == 1 && !sampling.spp &&
        !sampling.time_limit_seconds)
      sampling.spp = settling_frames(sampling.mode);
    if (sampling.mode != Mode::bvh && !last_text(options_.assignments, "bvh.level").empty())
      console_.warn(name, std::array<std::string, 1>{"--bvh-level has no effect without --mode bvh"});
    renderer_.forget();

    // Until now there was no picture to save, and Ctrl-C ended the process.
    const Interrupt interrupt;
    // On a CPU, writing beside the next frame would only take that frame's cores, and count in its time.
    PictureWriter writer(console_, renderer_.target().device != "cpu");
    for (int step = 0; step < frames_.count(); ++step) {
      Settings settings = scene.settings;
      if (options_.frames) settings.sampling.frame = frames_.first + step;
      if (motion) settings.camera = motion.at(camera, turntable_axis(scene), step, frames_.count());
      Picture picture{.path = output_path(pattern_, name, frames_.first + step),
                      .tells_counts = sampling.mode == Mode::bvh};
      naming(name, [&] { draw(animated, settings, step, picture); });
      stats_.add_frame(picture.frame, picture.milliseconds + (step == 0 ? aiming_ms : 0), step == 0);
      console_.warn(name, picture.frame.warnings);
      writer.write(std::move(picture));
      wrote_picture_ = true;
      if (Interrupt::requested()) break;
    }
    writer.finish();
  }

  void draw(samples::AnimatedScene& animated, const Settings& settings, int step, Picture& picture) {
    const auto on_progress = [&](const Progress& progress) {
      console_.progress(picture.path.native(), progress, step, frames_.count());
      return !Interrupt::requested();
    };
    const Sampling& sampling = settings.sampling;
    const bool is_shown = is_interactive(sampling.mode) && kind_ == ImageKind::display;
    const auto start = Clock::now();
    if (animated.update) animated.update(animated.scene, sampling.frame / double{sampling.fps});
    const double animation_ms = milliseconds_since(start);
    const bool follows = animated.follow && settings.camera.eye && step > 0;
    if (follows) animated.follow(animated.scene, *settings.camera.eye);
    const double paging_ms = milliseconds_since(start) - animation_ms;

    // Only `render` can be stopped between the frames of one picture.
    Frame& frame = picture.frame;
    frame = is_shown && sampling.spp.value_or(1) == 1
                ? renderer_.advance(animated.scene, settings)
                : renderer_.render(animated.scene, settings, on_progress);
    if (follows) frame.passes.insert(frame.passes.begin(), {"paging", paging_ms});
    if (animated.update) frame.passes.insert(frame.passes.begin(), {"animation", animation_ms});

    if (kind_ == ImageKind::display) {
      const auto developing = Clock::now();
      if (is_shown) {
        renderer_.show(picture.bitmap);
      } else {
        picture.bitmap = renderer_.develop(frame, settings.film);
      }
      frame.passes.push_back({"develop", milliseconds_since(developing)});
    }
    picture.milliseconds = milliseconds_since(start);
    on_progress({.fraction = 1, .seconds = picture.milliseconds / 1000});
  }

  const RenderOptions& options_;
  samples::Options built_in_;
  FrameRange frames_;
  std::string pattern_;
  ImageKind kind_;
  Renderer renderer_;
  Console console_;
  Outputs outputs_;
  Stats stats_;
  bool wrote_picture_ = false;
};

}  // namespace

int run_render(const RenderOptions& options) { return RenderCommand(options, settings_of(options)).run(); }

}  // namespace voxlume::app
