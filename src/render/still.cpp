#include "render/still.hpp"

#include <algorithm>

#include "base/stopwatch.hpp"
#include "render/camera.hpp"
#include "render/camera_media.hpp"
#include "render/layers.hpp"
#include "render/passes/pass_runner.hpp"
#include "render/path_mode.hpp"
#include "render/realtime/upscaler.hpp"
#include "render/shadow_catcher.hpp"
#include "render/still_denoiser.hpp"

namespace voxlume::render {
namespace {

/// More would cost time and change little, as layers have no noise but at edges.
constexpr double most_layer_samples = 32;

FrameSetup set_up(const Still& still, const Settings& settings) {
  FrameSetup setup(still.built, settings, still.camera);
  find_camera_media(still.scene, still.built, still.camera.eye.value_or(Double3{}), setup.frame);
  // A wider filter would blend faces that meet only in the atlas.
  if (still.camera.projection == Projection::rig) setup.frame.filter = layout::Filter::box;
  return setup;
}

void add_layers(const Still& still, const FrameSetup& setup, const Film& film, Frame& frame) {
  const Stopwatch clock;
  const auto samples = static_cast<int>(std::clamp(frame.samples_per_pixel, 1.0, most_layer_samples));
  frame.layers = trace_layers(still.built, setup, film, samples, film.passes);
  frame.passes.push_back({"layers", clock.milliseconds()});
}

/// A clean picture, for settings that name their denoiser. It leaves layers only if that took them.
void trace_and_denoise(const Still& still, const Settings& settings, const ProgressCallback& progress,
                       Frame& frame) {
  const Stopwatch tracing;
  device::Device& device = still.built.device();
  FrameSetup setup = set_up(still, settings);
  setup.meter(still.built, settings, still.camera);
  Noise noise;
  if (settings.ground.mode == GroundMode::shadow) {
    trace_with_catcher(device, setup, settings, progress, frame);
  } else {
    noise = trace_paths(device, setup.scene, setup.frame, settings, progress, frame);
  }
  frame.passes.push_back({"path", tracing.milliseconds()});

  if (!noise.variance.pixels.empty()) denoise_still(device, setup, noise, frame);
  if (still.oidn == nullptr) return;
  add_layers(still, setup, settings.film, frame);
  const Stopwatch clock;
  still.oidn->denoise(frame, !setup.frame.has_media && !setup.frame.camera.has_lens);
  frame.passes.push_back({"oidn", clock.milliseconds()});
  if (!settings.film.passes) frame.layers = {};
}

void upscale(device::Device& device, const Film& film, Frame& frame) {
  const Stopwatch clock;
  PassRunner runner(device);
  const Buffer larger =
      make_upscaler(device)->upscale({.color = runner.upload(frame), .temporal = false}, {}, film);
  runner.read(larger, film.transparent, frame);
  frame.passes.push_back({"upscale", clock.milliseconds()});
}

}  // namespace

void draw_still(const Still& still, const ProgressCallback& progress, Frame& frame) {
  const Settings& settings = still.settings;
  const Film& film = settings.film;
  const FrameSetup setup = set_up(still, settings);
  PassRunner runner(still.built.device());
  runner.begin(still.passes, settings, setup.frame.camera, settings.sampling.frame);

  Settings traced = settings;
  traced.film = scaled(film, settings.sampling.scale.value_or(1));
  const bool smaller = traced.film.width != film.width || traced.film.height != film.height;
  traced.film.passes = film.passes && !smaller;
  if (settings.sampling.denoise == Denoise::automatic)
    traced.sampling.denoise = still.oidn != nullptr ? Denoise::oidn : Denoise::builtin;
  trace_and_denoise(still, traced, progress, frame);

  if (smaller) upscale(still.built.device(), film, frame);
  if (film.passes && frame.layers.depth.pixels.empty()) add_layers(still, setup, film, frame);
  runner.finish_still(frame);
}

}  // namespace voxlume::render
