#include <voxlume/renderer.hpp>

#include <algorithm>
#include <optional>
#include <utility>

#include <voxlume/parameters.hpp>
#include <voxlume/threads.hpp>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/stopwatch.hpp"
#include "device/targets.hpp"
#include "render/bvh/bvh_mode.hpp"
#include "render/camera.hpp"
#include "render/develop.hpp"
#include "render/framing.hpp"
#include "render/layers.hpp"
#include "render/oidn.hpp"
#include "render/realtime/realtime_mode.hpp"
#include "render/still.hpp"
#include "render/view/view_mode.hpp"

namespace voxlume {
namespace {

void check_threads(int threads) {
  constexpr int most = 1024;
  if (threads < 0 || threads > most) fail("threads must be 0 to {}", most);
}

/// What a framing camera depends on, beside the scene.
using Framing = std::tuple<Camera, int, int>;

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

void use_threads(int threads, const std::function<void()>& work) {
  check_threads(threads);
  with_threads(threads, work);
}

class Renderer::State {
 public:
  explicit State(DeviceOptions options) : options_(std::move(options)) {
    check_threads(options_.threads);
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
      unreported_warnings_.push_back(fmt::format("rendering on the CPU, because {}", failure.what()));
      open(choose_cpu_target(options_.isa));
      with_threads(options_.threads, work);
    }
  }

  /// Only real time takes the `changes`, and the motion with them.
  const render::DeviceScene& build(const Scene& scene, const Settings& settings,
                                   render::DeviceScene::Changes* changes = nullptr) {
    validate(settings);
    const Stopwatch clock;
    // Edits leave the arrays in another order, and an exact count of samples promises the same bytes as a
    // frame alone.
    if (settings.sampling.mode == Mode::path && settings.sampling.spp && scene.revision() != first_revision_)
      built_.reset();
    const bool current = built_ && revision_ == scene.revision();
    if (!built_) {
      built_.emplace(scene, scene.up_axis(settings), *device_, settings.compress_textures);
      first_revision_ = scene.revision();
    }
    if (changes != nullptr) {
      *changes = built_->update(scene, scene.up_axis(settings), settings.compress_textures);
    } else {
      built_->catch_up(scene, scene.up_axis(settings), settings.compress_textures);
    }
    if (!current) unreported_build_ms_ += clock.milliseconds();
    revision_ = scene.revision();
    return *built_;
  }

  Frame draw(const Scene& scene, const Settings& settings, const ProgressCallback& progress, bool reads) {
    Frame frame;
    run([&] {
      frame = {};
      if (!is_interactive(settings.sampling.mode)) return draw_still(scene, settings, progress, frame);
      draw_realtime(scene, settings, progress, reads, frame);
    });
    last_frame = settings.sampling.frame;
    frame.upload_ms = std::exchange(unreported_build_ms_, 0);
    frame.warnings.append_range(std::exchange(unreported_warnings_, {}));
    return frame;
  }

  void forget() {
    if (realtime_) realtime_->forget();
    framing_.reset();
  }

  render::InteractiveMode& realtime() {
    if (!realtime_) fail("no real-time frame has been drawn");
    return *realtime_;
  }

  [[nodiscard]] device::Device& device() const { return *device_; }

  TargetInfo info;
  std::vector<Pass> passes;
  int last_frame = 0;  ///< Its number gives developing its grain.

 private:
  void draw_still(const Scene& scene, const Settings& settings, const ProgressCallback& progress,
                  Frame& frame) {
    const render::DeviceScene& built = build(scene, settings);
    const Stopwatch framing;
    const Camera camera = stand(scene, settings, render::choose_camera(scene, settings, built), frame);
    frame.passes.push_back({"camera", framing.milliseconds()});
    const render::Still still{scene,  built,  with_ground_chosen(settings),
                              camera, passes, denoiser(settings, camera)};
    if (settings.sampling.mode == Mode::bvh) return bvh_->draw(still, progress, frame);
    render::draw_still(still, progress, frame);
  }

  void draw_realtime(const Scene& scene, const Settings& asked, const ProgressCallback& progress, bool reads,
                     Frame& frame) {
    render::DeviceScene::Changes changes;
    const Settings settings = with_ground_chosen(asked);
    const render::DeviceScene& built = build(scene, settings, &changes);
    // A camera that frames the scene stays put while the scene moves.
    const Framing framing{settings.camera, settings.film.width, settings.film.height};
    if (settings.camera.eye || changes.rebuilt || framing != framing_)
      framed_ = render::choose_camera(scene, settings, built);
    framing_ = framing;
    const Camera camera = stand(scene, settings, framed_, frame);
    if (const Mode mode = settings.sampling.mode; !realtime_ || mode != interactive_) {
      interactive_ = mode;
      realtime_.reset();
      if (mode == Mode::realtime) realtime_ = std::make_unique<render::RealtimeMode>(*device_);
      if (mode != Mode::realtime) realtime_ = std::make_unique<render::ViewMode>(*device_);
    }
    realtime().draw({scene, built, changes, settings, camera, passes}, progress, frame);
    if (!reads) return;
    realtime().read(frame);
    if (settings.film.passes)
      frame.layers = render::trace_layers(built, {built, settings, camera}, settings.film, 1, true);
  }

  /// Focuses the camera, and reports where it stands.
  Camera stand(const Scene& scene, const Settings& settings, const Camera& chosen, Frame& frame) const {
    const Camera camera = render::focused(chosen, settings, *built_);
    frame.camera = render::moved(camera, built_->to_render().inverse());
    if (camera.eye && render::is_buried(scene, *built_, *camera.eye))
      frame.warnings.emplace_back("the camera is inside solid voxels, so the picture is dark");
    return camera;
  }

  /// Null if the frame is not to be denoised.
  render::Oidn* denoiser(const Settings& settings, const Camera& camera) {
    const bool insists = settings.sampling.denoise == Denoise::oidn;
    if (!insists && (settings.sampling.denoise != Denoise::automatic || !suits_oidn(settings, camera) ||
                     !render::oidn_is_installed()))
      return nullptr;
    try {
      if (!oidn_) oidn_ = open_oidn(options_.threads);
      return &*oidn_;
    } catch (const Error& error) {
      const std::string message = fmt::format("Open Image Denoise is not available: {}", error.what());
      if (insists) throw Error(message);
      unreported_warnings_.push_back(message);
      return nullptr;
    }
  }

  void open(const device::Target& target) {
    realtime_.reset();
    built_.reset();
    framing_.reset();
    device_ = target.open();
    bvh_.emplace(target);
    info = target.info;
  }

  DeviceOptions options_;
  std::unique_ptr<device::Device> device_;
  std::optional<render::DeviceScene> built_;
  std::uint64_t first_revision_ = 0, revision_ = 0;
  std::optional<render::BvhMode> bvh_;
  std::unique_ptr<render::InteractiveMode> realtime_;
  Mode interactive_ = Mode::realtime;  ///< The mode of `realtime_`.
  std::optional<Framing> framing_;
  Camera framed_;
  std::optional<render::Oidn> oidn_;
  double unreported_build_ms_ = 0;
  std::vector<std::string> unreported_warnings_;
};

Renderer::Renderer(const DeviceOptions& options) : state_(std::make_unique<State>(options)) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

const TargetInfo& Renderer::target() const { return state_->info; }

Frame Renderer::render(const Scene& scene, const Settings& settings, const ProgressCallback& progress) {
  return state_->draw(scene, settings, progress, true);
}

Frame Renderer::advance(const Scene& scene, const Settings& settings) {
  Settings realtime = settings;
  if (!is_interactive(settings.sampling.mode)) realtime.sampling.mode = Mode::realtime;
  return state_->draw(scene, realtime, {}, false);
}

void Renderer::show(Bitmap& bitmap) {
  state_->run([&] { state_->realtime().show(bitmap); });
}

void Renderer::forget() { state_->forget(); }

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
  state_->run([&] {
    bitmap = render::develop(state_->device(), image, {}, film, state_->passes, state_->last_frame);
  });
  return bitmap;
}

Bitmap Renderer::develop(const Frame& frame, const Film& film) const {
  Bitmap bitmap;
  state_->run([&] {
    bitmap = render::develop(state_->device(), frame.image, frame.alpha.pixels, film, state_->passes,
                             state_->last_frame);
  });
  return bitmap;
}

}  // namespace voxlume
