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
#include "product.hpp"
#include "scene_options.hpp"
#include "stats.hpp"
#include "writers.hpp"

namespace voxlume::app {
namespace {

using Clock = std::chrono::steady_clock;

double milliseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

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

/// The land of `world` is made where the camera is put, and reaches farther from a high one.
samples::Options built_in_options(const RenderOptions& options) {
  samples::Options chosen = chosen_options(options.assignments);
  chosen.world_eye = settings_of(options).camera.eye;
  if (last_text(options.assignments, "world.distance").empty()) {
    chosen.world_distance = samples::world_distance_from(
        std::max(chosen.world_eye.value_or(Double3{}).y, options.motion.eye_end.value_or(Double3{}).y));
  }
  return chosen;
}

/// An endless scene has no centre to look at, so an eye that is put elsewhere, or that moves, keeps the
/// heading of the scene's `own` camera, and a turntable has nothing to circle.
void keep_heading(const Camera& own, Camera& camera, Motion& motion) {
  if (!own.eye || !own.target || !camera.eye) return;
  const Double3 sight = *own.target - *own.eye;
  if (camera.eye != own.eye) camera.target = *camera.eye + sight;
  motion.turns_on_spot = !motion.target_end;
  if (motion.eye_end && !motion.target_end) motion.target_end = *motion.eye_end + sight;
}

class RenderCommand {
 public:
  explicit RenderCommand(const RenderOptions& options)
      : options_(options),
        built_in_(built_in_options(options)),
        product_(options, settings_of(options)),
        renderer_(options.device),
        console_(options.quiet) {}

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
      for (const std::filesystem::path& path : product_.paths(name)) outputs_.add(path);
    }
    for (const std::string& name : options_.scenes) {
      if (!is_built_in(name)) outputs_.protect(std::array{std::filesystem::path(name)});
    }
    outputs_.protect(std::array{built_in_.world_save});
    if (product_.kind == Product::Kind::sprites) {
      for (const std::string& name : options_.scenes) check_index(product_.paths(name).back());
    }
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
    Motion motion = options_.motion;
    naming(name, [&] {
      const Camera own = scene.settings.camera;
      console_.warn(name, product_.settle(options_, name, scene));
      files.give_to(scene.settings);
      if (!animated.follow) return;
      Camera& camera = scene.settings.camera;
      if (last_text(options_.assignments, "camera.target").empty()) keep_heading(own, camera, motion);
      if (const auto place = camera.eye ? camera.eye : camera.target) animated.follow(scene, *place);
      // A camera that frames the land stands outside it, where all of it would have faded.
      if (!camera.eye && last_text(options_.assignments, "fog.distance").empty())
        scene.settings.fog.distance.reset();
    });
    stats_.add_load(milliseconds_since(start));

    // This may build the scene, which the first frame reports as its upload, so it is timed with that frame.
    const auto aiming = Clock::now();
    const int own_frame = scene.settings.sampling.frame;
    const FrameRange frames = options_.frames.value_or(FrameRange{own_frame, own_frame});
    Run run = naming(name, [&] { return Run(motion, frames, animated, renderer_); });
    render_run(name, animated, run, milliseconds_since(aiming));
  }

  void render_run(const std::string& name, samples::AnimatedScene& animated, Run& run, double aiming_ms) {
    const std::vector<std::filesystem::path> paths = product_.paths(name);
    const std::unique_ptr<Writer> writer = open_writer(name, paths.front(), run);
    // Until there is a picture to save, Ctrl-C ends the process. A part of a movie or a sheet is none.
    std::optional<Interrupt> interrupt;
    if (product_.is_loose()) interrupt.emplace();
    for (int step = 0; step < run.count(); ++step) {
      Picture picture{.path = paths[product_.is_loose() ? step : 0]};
      naming(name, [&] { draw(animated, run, step, picture); });
      stats_.add_frame(picture.frame, picture.milliseconds + (step == 0 ? aiming_ms : 0), step == 0);
      console_.warn(name, picture.frame.warnings);
      writer->write(std::move(picture));
      wrote_picture_ = true;
      if (Interrupt::requested()) break;
    }
    if (!interrupt) interrupt.emplace();
    writer->finish();
  }

  std::unique_ptr<Writer> open_writer(const std::string& name, const std::filesystem::path& path,
                                      const Run& run) {
    // On a CPU, writing beside the next frame would only take that frame's cores, and count in its time.
    if (product_.is_loose()) return picture_writer(console_, renderer_.target().device != "cpu");
    if (product_.kind == Product::Kind::sprites) return sheet_writer(console_, path, name, run);
    return movie_writer(console_, path, run.settings(0));
  }

  /// Says how a picture is sampled where nothing else does, and drops history that would not suit it.
  void prepare(const Run& run, int step, Sampling& sampling) {
    if (!is_interactive(sampling.mode)) {
      // With the same random numbers in each frame, what does not move does not shimmer.
      if (product_.kind == Product::Kind::gif) sampling.frame = run.frames().first;
      return;
    }
    const int settling = product_.settling_frames(sampling.mode, run, step);
    if (!sampling.spp && !sampling.time_limit_seconds) sampling.spp = settling;
    // A picture that settles by itself owes nothing to the last, but for stored light that still holds.
    const bool keeps_light = sampling.mode == Mode::texel && !run.changes_light();
    if (step == 0 || (settling > 1 && sampling.spp >= settling && !keeps_light)) renderer_.forget();
  }

  void draw(samples::AnimatedScene& animated, Run& run, int step, Picture& picture) {
    const auto on_progress = [&](const Progress& progress) {
      console_.progress(picture.path.native(), progress, step, run.count());
      return !Interrupt::requested();
    };
    const auto start = Clock::now();
    Settings settings = run.settings(step);
    const Sampling& sampling = settings.sampling;
    prepare(run, step, settings.sampling);
    const bool is_shown = is_interactive(sampling.mode) && product_.image == ImageKind::display;
    picture.tells_counts = sampling.mode == Mode::bvh;

    run.pose(step);
    const double animation_ms = milliseconds_since(start);
    const bool follows = animated.follow && step > 0 && options_.motion.moves_camera() && !run.pivot();
    if (follows) animated.follow(animated.scene, settings.camera.eye.value());
    const double paging_ms = milliseconds_since(start) - animation_ms;

    // Only `render` can be stopped between the frames of one picture.
    Frame& frame = picture.frame;
    frame = is_shown && sampling.spp.value_or(1) == 1
                ? renderer_.advance(animated.scene, settings)
                : renderer_.render(animated.scene, settings, on_progress);
    if (follows) frame.passes.insert(frame.passes.begin(), {"paging", paging_ms});
    if (animated.update) frame.passes.insert(frame.passes.begin(), {"animation", animation_ms});

    if (product_.image == ImageKind::display) {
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
  Product product_;
  Renderer renderer_;
  Console console_;
  Outputs outputs_;
  Stats stats_;
  bool wrote_picture_ = false;
};

}  // namespace

int run_render(const RenderOptions& options) { return RenderCommand(options).run(); }

}  // namespace voxlume::app
