#include <voxlume/renderer.hpp>

#include <algorithm>
#include <optional>
#include <utility>

#include <voxlume/parameters.hpp>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/stopwatch.hpp"
#include "device/targets.hpp"
#include "render/camera.hpp"
#include "render/camera_media.hpp"
#include "render/develop.hpp"
#include "render/framing.hpp"
#include "render/layers.hpp"
#include "render/oidn.hpp"
#include "render/path_mode.hpp"
#include "render/shadow_catcher.hpp"

namespace voxlume {
namespace {

constexpr int most_threads = 1024;
/// More would cost time and change little, as layers have no noise but at edges.
constexpr double most_layer_samples = 32;

device::Target choose_cpu_target(const std::string& isa) {
  std::string names;
  for (const device::Target& target : device::cpu_targets()) {
    if (!target.info.passed_over.empty()) continue;
    if (isa.empty() || isa == target.info.name) return target;
    names += (names.empty() ? "" : ", ") + target.info.name;
  }
  fail("the ISA '{}' is not available; this processor runs {}", isa, names);
}

render::Oidn open_oidn(int threads) {
  try {
    return render::Oidn(threads);
  } catch (const Error& error) {
    fail(
        "{}. Install it with `conda install -c conda-forge openimagedenoise`, and set VOXLUME_OIDN to the "
        "environment's folder",
        error.what());
  }
}

/// The network's time would come on top of a limit, and it knows nothing of the edges at which panoramas
/// join.
bool suits_oidn(const Settings& settings, const Camera& camera) {
  return !settings.sampling.time_limit_seconds &&
         (is_flat(camera.projection) || camera.projection == Projection::fisheye);
}

/// A floor that nobody asked for would fill the background that was to be left out.
Settings with_ground_chosen(Settings settings) {
  if (settings.film.transparent && settings.ground.mode == GroundMode::automatic)
    settings.ground.mode = GroundMode::off;
  return settings;
}

}  // namespace

DenoiserInfo open_image_denoise() {
  try {
    return {.version = open_oidn(0).version()};
  } catch (const Error& error) {
    return {.passed_over = error.what()};
  }
}

std::vector<TargetInfo> targets() {
  std::vector<TargetInfo> result;
  std::ranges::transform(device::all_targets(), std::back_inserter(result), &device::Target::info);
  return result;
}

class Renderer::State {
 public:
  explicit State(DeviceOptions options) : options_(std::move(options)) {
    if (options_.threads < 0 || options_.threads > most_threads)
      fail("threads must be 0 to {}", most_threads);
    const bool insists = options_.device == DeviceKind::cuda;
    if (insists && !options_.isa.empty())
      fail("the ISA '{}' is a CPU's, and cannot be used with CUDA", options_.isa);
    if (options_.device != DeviceKind::cpu && options_.isa.empty()) {
      const device::Target gpu = device::cuda_target();
      if (insists && !gpu.info.passed_over.empty()) fail("CUDA is not available: {}", gpu.info.passed_over);
      if (gpu.info.passed_over.empty())
        run([&] {
          if (!device_) open(gpu);
        });
    }
    if (!device_) open(choose_cpu_target(options_.isa));
  }

  /// Runs `work` on the renderer's threads. If a GPU that was not asked for fails, runs it again on the CPU.
  void run(const std::function<void()>& work) {
    try {
      with_threads(options_.threads, work);
    } catch (const device::Failure& failure) {
      if (options_.device == DeviceKind::cuda) fail("CUDA: {}", failure.what());
      unreported_warnings.push_back(fmt::format("rendering on the CPU, because {}", failure.what()));
      open(choose_cpu_target(options_.isa));
      with_threads(options_.threads, work);
    }
  }

  const render::DeviceScene& build(const Scene& scene, const Settings& settings) {
    validate(settings);
    const Stopwatch clock;
    render::DeviceScene::Changes changes{true, true, true};
    if (built_) {
      changes = built_->update(scene, scene.up_axis(settings), settings.compress_textures);
    } else {
      built_.emplace(scene, scene.up_axis(settings), *device_, settings.compress_textures);
    }
    if (changes.any) unreported_build_ms += clock.milliseconds();
    return *built_;
  }

  /// Null if the frame is not to be denoised.
  render::Oidn* denoiser(const Settings& settings, const Camera& camera) {
    const bool insists = settings.sampling.denoise == Denoise::oidn;
    if (!insists && (settings.sampling.denoise == Denoise::off || !suits_oidn(settings, camera) ||
                     !render::oidn_is_installed()))
      return nullptr;
    try {
      if (!oidn_) oidn_ = open_oidn(options_.threads);
      return &*oidn_;
    } catch (const Error& error) {
      const std::string message = fmt::format("Open Image Denoise is not available: {}", error.what());
      if (insists) throw Error(message);
      unreported_warnings.push_back(message);
      return nullptr;
    }
  }

  [[nodiscard]] device::Device& device() const { return *device_; }

  TargetInfo info;
  std::vector<Pass> passes;
  double unreported_build_ms = 0;
  std::vector<std::string> unreported_warnings;

 private:
  void open(const device::Target& target) {
    built_.reset();
    device_ = target.open();
    info = target.info;
  }

  DeviceOptions options_;
  std::unique_ptr<device::Device> device_;
  std::optional<render::DeviceScene> built_;
  std::optional<render::Oidn> oidn_;
};

Renderer::Renderer(const DeviceOptions& options) : state_(std::make_unique<State>(options)) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

const TargetInfo& Renderer::target() const { return state_->info; }

Frame Renderer::render(const Scene& scene, const Settings& settings, const ProgressCallback& progress) {
  Frame frame;
  state_->run([&] {
    frame = {};
    const render::DeviceScene& built = state_->build(scene, settings);

    const Stopwatch framing;
    const Camera camera = render::focused(render::choose_camera(scene, settings, built), settings, built);
    frame.camera = render::moved(camera, built.to_render().inverse());
    if (camera.eye && render::is_buried(scene, built, *camera.eye)) {
      frame.warnings.emplace_back("the camera is inside solid voxels, so the picture is dark");
    }
    render::FrameSetup setup(built, with_ground_chosen(settings), camera);
    setup.meter(built, with_ground_chosen(settings), camera);
    render::find_camera_media(scene, built, camera.eye.value_or(Double3{}), setup.frame);
    // A wider filter would blend faces that meet only in the atlas.
    if (camera.projection == Projection::rig) setup.frame.filter = layout::Filter::box;
    frame.passes.push_back({"camera", framing.milliseconds()});

    const Stopwatch opening;
    render::Oidn* denoiser = state_->denoiser(settings, camera);
    const double opening_ms = opening.milliseconds();

    const Stopwatch tracing;
    Settings sampled = settings;
    if (denoiser != nullptr) sampled.sampling.denoise = Denoise::oidn;
    if (settings.ground.mode == GroundMode::shadow) {
      render::trace_with_catcher(built.device(), setup, sampled, progress, frame);
    } else {
      render::trace_paths(built.device(), setup.scene, setup.frame, sampled, progress, frame);
    }
    frame.passes.push_back({"path", tracing.milliseconds()});

    if (settings.film.passes || denoiser != nullptr) {
      const Stopwatch clock;
      const auto samples = static_cast<int>(std::clamp(frame.samples_per_pixel, 1.0, most_layer_samples));
      frame.layers = render::trace_layers(built, setup, settings.film, samples, settings.film.passes);
      frame.passes.push_back({"layers", clock.milliseconds()});
    }
    if (denoiser != nullptr) {
      const Stopwatch clock;
      denoiser->denoise(frame, !setup.frame.has_media && !setup.frame.camera.has_lens);
      frame.passes.push_back({"oidn", opening_ms + clock.milliseconds()});
      if (!settings.film.passes) frame.layers = {};
    }
  });
  frame.upload_ms = std::exchange(state_->unreported_build_ms, 0);
  std::ranges::move(std::exchange(state_->unreported_warnings, {}), std::back_inserter(frame.warnings));
  return frame;
}

std::vector<Pass>& Renderer::passes() { return state_->passes; }

Camera Renderer::camera(const Scene& scene, const Settings& settings) {
  Camera camera;
  state_->run([&] {
    const render::DeviceScene& built = state_->build(scene, settings);
    camera = render::moved(render::choose_camera(scene, settings, built), built.to_render().inverse());
  });
  return camera;
}

Bitmap Renderer::develop(const Image& image, const Film& film) const {
  Bitmap bitmap;
  state_->run([&] { bitmap = render::develop(state_->device(), image, {}, film, state_->passes); });
  return bitmap;
}

Bitmap Renderer::develop(const Frame& frame, const Film& film) const {
  Bitmap bitmap;
  state_->run([&] {
    bitmap = render::develop(state_->device(), frame.image, frame.alpha.pixels, film, state_->passes);
  });
  return bitmap;
}

}  // namespace voxlume
