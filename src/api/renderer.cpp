#include <voxlume/renderer.hpp>

#include <algorithm>
#include <optional>
#include <utility>

#include <voxlume/parameters.hpp>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/stopwatch.hpp"
#include "device/cpu/targets.hpp"
#include "render/camera.hpp"
#include "render/frame_setup.hpp"
#include "render/framing.hpp"
#include "render/path_mode.hpp"

namespace voxlume {
namespace {

constexpr int most_threads = 1024;

TargetInfo describe(const cpu::Target& target) {
  return {"cpu", std::string(target.name), target.kernels.lanes,
          target.supported ? "" : "this processor lacks its instructions"};
}

const cpu::Target& choose_target(const DeviceOptions& options) {
  if (options.device == DeviceKind::cuda) fail("CUDA is not available: this build has no CUDA device");
  if (options.threads < 0 || options.threads > most_threads) fail("threads must be 0 to {}", most_threads);
  std::string names;
  for (const cpu::Target& target : cpu::targets()) {
    if (target.supported && (options.isa.empty() || options.isa == target.name)) return target;
    if (target.supported) names += (names.empty() ? "" : ", ") + std::string(target.name);
  }
  fail("the ISA '{}' is not available; this processor runs {}", options.isa, names);
}

/// A model that has Z up is stood upright, unless the camera was placed by someone who takes Y as up.
UpAxis up_axis(const Settings& settings) {
  return !settings.camera.eye || settings.camera.up == Double3{0, 0, 1} ? settings.model_up : UpAxis::y;
}

}  // namespace

std::vector<TargetInfo> targets() {
  std::vector<TargetInfo> result;
  std::ranges::transform(cpu::targets(), std::back_inserter(result), describe);
  return result;
}

class Renderer::State {
 public:
  State(const cpu::Target& target, int thread_count)
      : kernels(target.kernels), info(describe(target)), threads(thread_count) {}

  const render::DeviceScene& build(const Scene& scene, const Settings& settings) {
    validate(settings);
    if (!built_ || !built_->is_current(scene, up_axis(settings))) {
      const Stopwatch clock;
      built_.emplace(scene, up_axis(settings), kernels.bvh_arity);
      unreported_build_ms += clock.milliseconds();
    }
    return *built_;
  }

  const cpu::Kernels& kernels;
  TargetInfo info;
  int threads;
  double unreported_build_ms = 0;

 private:
  std::optional<render::DeviceScene> built_;
};

Renderer::Renderer(const DeviceOptions& options)
    : state_(std::make_unique<State>(choose_target(options), options.threads)) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

const TargetInfo& Renderer::target() const { return state_->info; }

Frame Renderer::render(const Scene& scene, const Settings& settings, const ProgressCallback& progress) {
  Frame frame;
  with_threads(state_->threads, [&] {
    const render::DeviceScene& built = state_->build(scene, settings);
    frame.upload_ms = std::exchange(state_->unreported_build_ms, 0);

    const Stopwatch framing;
    const Camera camera = render::choose_camera(scene, settings, built, state_->kernels);
    frame.camera = render::moved(camera, built.to_render().inverse());
    if (camera.eye && render::is_buried(scene, built, *camera.eye)) {
      frame.warnings.emplace_back("the camera is inside solid voxels, so the picture is dark");
    }
    const render::FrameSetup setup(built, settings, camera);
    frame.passes.push_back({"camera", framing.milliseconds()});

    const Stopwatch tracing;
    render::trace_paths(state_->kernels, setup.scene, setup.frame, settings, progress, frame);
    frame.passes.push_back({"path", tracing.milliseconds()});
  });
  return frame;
}

Camera Renderer::camera(const Scene& scene, const Settings& settings) {
  Camera camera;
  with_threads(state_->threads, [&] {
    const render::DeviceScene& built = state_->build(scene, settings);
    camera = render::moved(render::choose_camera(scene, settings, built, state_->kernels),
                           built.to_render().inverse());
  });
  return camera;
}

Bitmap Renderer::develop(const Image& image, const Film& film) const {
  Bitmap bitmap(image.width, image.height);
  if (bitmap.pixels.size() != image.pixels.size()) fail("the image's pixels do not match its size");
  with_threads(state_->threads, [&] {
    parallel_ranges(image.pixels.size(), 16384, [&](std::size_t begin, std::size_t end) {
      state_->kernels.develop(reinterpret_cast<const layout::Triple*>(image.pixels.data() + begin),
                              end - begin, std::exp2(film.exposure_ev),
                              static_cast<layout::ToneMap>(film.tonemap),
                              reinterpret_cast<std::int32_t*>(bitmap.pixels.data() + begin));
    });
  });
  return bitmap;
}

}  // namespace voxlume
