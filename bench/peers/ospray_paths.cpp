/// OSPRay's time to a given error, on every core, with its best settings for the scene in a folder.
#include <ospray/ospray_util.h>

#include "common/error.hpp"
#include "peers/ospray_scene.hpp"

namespace voxlume::bench {
namespace {

struct Mode {
  int roulette_depth, light_samples;
};

class PathTracer {
 public:
  PathTracer(const Faces& faces, const Setting& setting)
      : view_(setting.view),
        world_(make_world(ospray_, faces, setting)),
        camera_(make_camera(ospray_, view_)),
        frame_(ospray_.adopt(
            ospNewFrameBuffer(view_.width, view_.height, OSP_FB_RGBA32F, OSP_FB_COLOR | OSP_FB_ACCUM))) {
    ospSetInt(renderer_, "pixelSamples", judged_spp);
    ospSetUInt(renderer_, "pixelFilter", OSP_PIXELFILTER_BOX);
    ospSetInt(renderer_, "maxPathLength", setting.bounces);
  }

  void restart(Mode mode) {
    ospSetInt(renderer_, "roulettePathLength", mode.roulette_depth);
    ospSetInt(renderer_, "lightSamples", mode.light_samples);
    ospCommit(renderer_);
    ospResetAccumulation(frame_);
  }

  void add_samples() { ospRenderFrameBlocking(frame_, renderer_, camera_, world_); }

  [[nodiscard]] Picture picture() const {
    const auto* rgba = static_cast<const float*>(ospMapFrameBuffer(frame_, OSP_FB_COLOR));
    Picture picture;
    for (int y = view_.height - 1; y >= 0; --y) {
      for (int x = 0; x < view_.width; ++x) picture.push_back(rgba[4 * (y * view_.width + x) + 1]);
    }
    ospUnmapFrameBuffer(rgba, frame_);
    return picture;
  }

 private:
  Ospray ospray_;
  Setting::View view_;
  OSPWorld world_;
  OSPCamera camera_;
  OSPFrameBuffer frame_;
  OSPRenderer renderer_ = ospray_.adopt(ospNewRenderer("pathtracer"));
};

double process_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

struct Trial {
  Mode mode;
  double error, cost;
};

/// The best roulette depth, and then the best count of light samples. Other work on the machine does not
/// sway the choice, which goes by processor time.
Trial best_trial(PathTracer& tracer, const Reference& reference, int bounces) {
  Trial best{.cost = std::numeric_limits<double>::infinity()};
  const auto improves = [&](Mode mode) {
    tracer.restart(mode);
    const double seconds = best_seconds(1, process_seconds, [&] { tracer.add_samples(); });
    const double error = reference.error(tracer.picture());
    if (seconds * error >= best.cost) return false;
    best = {mode, error, seconds * error};
    return true;
  };
  for (int depth = bounces + 1; depth > 0; --depth) improves({depth, 1});
  for (int samples = 2; improves({best.mode.roulette_depth, samples});) samples *= 2;
  return best;
}

void run(const Arguments& arguments) {
  const Path folder = arguments[0];
  const Faces faces = Faces::read(folder);
  const Setting setting = read_array<Setting>(folder / "setting").at(0);
  const Reference reference = Reference::read(folder);

  PathTracer tracer(faces, setting);
  const auto [mode, error, cost] = best_trial(tracer, reference, setting.bounces);

  tracer.restart(mode);
  const double seconds = best_seconds(timed_runs, wall_seconds, [&] { tracer.add_samples(); });
  report_paths(seconds, error, reference.a.size(),
               "; roulette depth " + std::to_string(mode.roulette_depth) + ", light samples " +
                   std::to_string(mode.light_samples));
  report("mean", mean(tracer.picture()), "radiance");
}

}  // namespace
}  // namespace voxlume::bench

int main(int argc, char** argv) {
  return voxlume::bench::run_program(argc, argv, 1, "FOLDER", voxlume::bench::run);
}
