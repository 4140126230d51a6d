/// The time of a frame of OSPRay at one sample with Open Image Denoise at its fastest, on every core, over
/// the walk in a folder. It leaves the last frame there.
#include <OpenImageDenoise/oidn.h>
#include <ospray/ospray_util.h>

#include <memory>

#include "common/program.hpp"
#include "peers/ospray_scene.hpp"

namespace voxlume::bench {
namespace {

/// Its best in these scenes by `bench_ospray`, as is one light sample.
constexpr int roulette_depth = 3;
/// No frame depends on another, so a few stand for all.
constexpr std::size_t frame_stride = 6;

/// Reads OSPRay's buffers in place. Its network is set up once, as long as their size stays the same.
class Denoiser {
 public:
  Denoiser(int width, int height) : width_(width), height_(height), output_(std::size_t{1} * width * height) {
    oidnCommitDevice(device_.get());
    filter_.reset(oidnNewFilter(device_.get(), "RT"));
    oidnSetFilterBool(filter_.get(), "hdr", true);
    oidnSetFilterInt(filter_.get(), "quality", OIDN_QUALITY_FAST);
    share("output", output_.data(), 3);
  }

  void denoise(OSPFrameBuffer frame) {
    const void* color = ospMapFrameBuffer(frame, OSP_FB_COLOR);
    const void* albedo = ospMapFrameBuffer(frame, OSP_FB_ALBEDO);
    const void* normal = ospMapFrameBuffer(frame, OSP_FB_NORMAL);
    share("color", color, 4);
    share("albedo", albedo, 3);
    share("normal", normal, 3);
    oidnCommitFilter(filter_.get());
    oidnExecuteFilter(filter_.get());
    for (const void* mapped : {color, albedo, normal}) ospUnmapFrameBuffer(mapped, frame);
    if (const char* message = nullptr; oidnGetDeviceError(device_.get(), &message) != OIDN_ERROR_NONE)
      throw std::runtime_error(message);
  }

  /// In rows from the top.
  [[nodiscard]] std::vector<Color> picture() const {
    std::vector<Color> pixels;
    for (auto row = output_.end(); row != output_.begin(); row -= width_)
      pixels.insert(pixels.end(), row - width_, row);
    return pixels;
  }

 private:
  void share(const char* name, const void* pixels, std::size_t channels) {
    oidnSetSharedFilterImage(filter_.get(), name, const_cast<void*>(pixels), OIDN_FORMAT_FLOAT3, width_,
                             height_, 0, channels * sizeof(float), 0);
  }

  int width_, height_;
  std::vector<Color> output_;
  std::unique_ptr<OIDNDeviceImpl, void (*)(OIDNDevice)> device_{oidnNewDevice(OIDN_DEVICE_TYPE_CPU),
                                                                oidnReleaseDevice};
  std::unique_ptr<OIDNFilterImpl, void (*)(OIDNFilter)> filter_{nullptr, oidnReleaseFilter};
};

void run(const Arguments& arguments) {
  const Path folder = arguments[0];
  const Faces faces = Faces::read(folder);
  const Setting setting = read_array<Setting>(folder / "setting").at(0);
  const auto views = read_array<Setting::View>(folder / "views");
  const int width = views.at(0).width, height = views.at(0).height;

  Ospray ospray;
  OSPWorld world = make_world(ospray, faces, setting);
  OSPFrameBuffer frame = ospray.adopt(
      ospNewFrameBuffer(width, height, OSP_FB_RGBA32F, OSP_FB_COLOR | OSP_FB_ALBEDO | OSP_FB_NORMAL));
  OSPRenderer renderer = ospNewRenderer("pathtracer");
  ospSetInt(renderer, "pixelSamples", 1);
  ospSetUInt(renderer, "pixelFilter", OSP_PIXELFILTER_BOX);
  ospSetInt(renderer, "maxPathLength", setting.bounces);
  ospSetInt(renderer, "roulettePathLength", roulette_depth);
  ospSetInt(renderer, "lightSamples", 1);
  ospray.adopt(renderer);
  Denoiser denoiser(width, height);

  std::vector<double> trace_ms, denoise_ms, frame_ms;
  const auto draw = [&](const Setting::View& view) {
    OSPCamera camera = make_camera(ospray, view);
    const double start = wall_seconds();
    ospRenderFrameBlocking(frame, renderer, camera, world);
    const double traced = wall_seconds();
    denoiser.denoise(frame);
    const double end = wall_seconds();
    trace_ms.push_back(1000 * (traced - start));
    denoise_ms.push_back(1000 * (end - traced));
    frame_ms.push_back(1000 * (end - start));
  };
  draw(views.front());
  trace_ms = denoise_ms = frame_ms = {};
  for (std::size_t step = views.size() / 2; step + 1 < views.size(); step += frame_stride) draw(views[step]);
  draw(views.back());
  report(".trace", median(trace_ms), "ms");
  report(".denoise", median(denoise_ms), "ms");
  report("frame", median(frame_ms), "ms");
  write_array(folder / "peer", denoiser.picture());
}

}  // namespace
}  // namespace voxlume::bench

int main(int argc, char** argv) {
  return voxlume::bench::run_program(argc, argv, 1, "FOLDER", voxlume::bench::run);
}
