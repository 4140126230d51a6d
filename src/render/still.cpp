#include "render/still.hpp"

#include <algorithm>

#include "base/stopwatch.hpp"
#include "render/camera_media.hpp"
#include "render/layers.hpp"
#include "render/passes/pass_runner.hpp"
#include "render/path_mode.hpp"
#include "render/shadow_catcher.hpp"

namespace voxlume::render {
namespace {

/// More would cost time and change little, as layers have no noise but at edges.
constexpr double most_layer_samples = 32;

}  // namespace

void draw_still(const Still& still, const ProgressCallback& progress, Frame& frame) {
  const auto& [scene, built, settings, camera, passes, oidn] = still;
  const Stopwatch tracing;
  FrameSetup setup(built, settings, camera);
  PassRunner runner(built.device());
  runner.begin(passes, settings, setup.frame.camera, settings.sampling.frame);
  setup.meter(built, settings, camera);
  find_camera_media(scene, built, camera.eye.value_or(Double3{}), setup.frame);
  // A wider filter would blend faces that meet only in the atlas.
  if (camera.projection == Projection::rig) setup.frame.filter = layout::Filter::box;

  Settings sampled = settings;
  if (oidn != nullptr) sampled.sampling.denoise = Denoise::oidn;
  if (settings.ground.mode == GroundMode::shadow) {
    trace_with_catcher(built.device(), setup, sampled, progress, frame);
  } else {
    trace_paths(built.device(), setup.scene, setup.frame, sampled, progress, frame);
  }
  frame.passes.push_back({"path", tracing.milliseconds()});

  if (settings.film.passes || oidn != nullptr) {
    const Stopwatch clock;
    const auto samples = static_cast<int>(std::clamp(frame.samples_per_pixel, 1.0, most_layer_samples));
    frame.layers = trace_layers(built, setup, settings.film, samples, settings.film.passes);
    frame.passes.push_back({"layers", clock.milliseconds()});
  }
  if (oidn != nullptr) {
    const Stopwatch clock;
    oidn->denoise(frame, !setup.frame.has_media && !setup.frame.camera.has_lens);
    frame.passes.push_back({"oidn", clock.milliseconds()});
    if (!settings.film.passes) frame.layers = {};
  }
  runner.finish_still(frame);
}

}  // namespace voxlume::render
