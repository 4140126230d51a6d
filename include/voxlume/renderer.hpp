#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <voxlume/image.hpp>
#include <voxlume/passes.hpp>
#include <voxlume/scene.hpp>
#include <voxlume/settings.hpp>

namespace voxlume {

/// `automatic` takes a usable GPU unless an ISA is named, and goes on with the CPU if the GPU fails.
enum class DeviceKind { automatic, cpu, cuda };

struct DeviceOptions {
  DeviceKind device = DeviceKind::automatic;
  std::string isa{};  ///< A CPU target's name; empty for the fastest that runs here.
  int threads = 0;    ///< 0 for one on each core.
};

/// One build of the kernels.
struct TargetInfo {
  std::string device;  ///< "cuda" or "cpu"
  std::string name;    ///< "cuda", "avx512", "avx2", "sse4" or "scalar"
  int lanes = 1;
  std::string passed_over{};  ///< Why it cannot run here; empty if it can.
  std::string code{};         ///< Of CUDA: the architectures built in.
  std::string processor{};    ///< Of CUDA: the card, if there is one.
};

/// Every target, fastest first.
std::vector<TargetInfo> targets();

struct DenoiserInfo {
  std::string version{};
  std::string passed_over{};  ///< Why it cannot run here, and how to install it; empty if it can.
};

/// Looks for Open Image Denoise 2: under the prefix that the variable VOXLUME_OIDN names, or without one
/// among the system's libraries.
DenoiserInfo open_image_denoise();

struct Progress {
  double fraction = 0;  ///< Of the frame, 0 to 1; an estimate when sampling until clean.
  double seconds = 0;   ///< Since sampling began.
};

/// Called many times a second, on one thread at a time. Returning false ends the frame with the samples
/// that it has, at least one in every pixel.
using ProgressCallback = std::function<bool(const Progress&)>;

struct PassTime {
  std::string name;
  double milliseconds = 0;
};

/// Something that a mode counts, such as its boxes.
struct Count {
  std::string name;
  std::uint64_t value = 0;
};

/// What the camera sees first. Where it sees nothing, depth is infinite and the others are 0.
struct Layers {
  /// At the pixel's centre: along the line of sight of a flat projection, and from the eye otherwise.
  Raster<float> depth;
  Raster<std::uint32_t> id;  ///< At the pixel's centre: one more than the object's index. The ground has 0.
  Raster<Float3> normal;     ///< Filtered like the picture; in the scene's space, facing the camera.
  Image albedo;              ///< Filtered like the picture.
};

struct Frame {
  Image image;          ///< Premultiplied by `alpha`, if there is one.
  Raster<float> alpha;  ///< Empty unless the film is transparent.
  Layers layers;        ///< Empty unless the film asks for passes.
  Camera camera;        ///< As used, with its eye and target filled in.
  std::uint64_t rays = 0;
  double samples_per_pixel = 0;  ///< The mean over the picture.
  float scale = 1;               ///< At which real time traced it.
  double upload_ms = 0;          ///< Building what changed in the scene.
  std::vector<PassTime> passes;  ///< All other work.
  std::vector<Count> counts;
  std::vector<std::string> warnings;
};

/// Makes pictures on one device. It keeps the last scene that it built, so that further frames of an
/// unchanged scene start at once. Use it from one thread at a time.
class Renderer {
 public:
  /// Throws `Error` if the device or ISA is not there.
  explicit Renderer(const DeviceOptions& options = {});
  Renderer(Renderer&&) noexcept;
  Renderer& operator=(Renderer&&) noexcept;
  ~Renderer();

  /// What it renders on now.
  [[nodiscard]] const TargetInfo& target() const;

  /// Throws `Error` if the scene is invalid, a setting is out of range, or `Denoise::oidn` cannot run.
  Frame render(const Scene& scene, const Settings& settings, const ProgressCallback& progress = {});
  Frame render(const Scene& scene) { return render(scene, scene.settings); }

  /// Draws the next frame and leaves it on the device: the result has no pixels. A mode that is not
  /// interactive stands for `Mode::realtime`.
  Frame advance(const Scene& scene, const Settings& settings);
  /// Develops the last real-time frame into `bitmap`, whose memory it uses again.
  void show(Bitmap& bitmap);
  /// Makes the next real-time frame forget those before it, as after a cut.
  void forget();

  /// They run in this order at each point, and may be changed between frames.
  std::vector<Pass>& passes();

  /// The camera that `render` would use, with its eye and target filled in.
  Camera camera(const Scene& scene, const Settings& settings);

  /// Applies the film's exposure, tone map and cube, and encodes as sRGB.
  [[nodiscard]] Bitmap develop(const Image& image, const Film& film) const;
  /// The same, with the frame's alpha if it has one.
  [[nodiscard]] Bitmap develop(const Frame& frame, const Film& film) const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace voxlume
