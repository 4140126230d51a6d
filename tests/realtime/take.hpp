/// A studio whose renderer lives from frame to frame.
#pragma once

#include <set>

#include "render/closed_form.hpp"
#include "runs.hpp"

namespace voxlume::testing {

/// Stands a rectangle up, to face +Z.
inline constexpr Transform upright{.y = {0, 0, 1}, .z = {0, -1, 0}};

/// The mean luminance of the pixels for which `counts` holds.
inline double level(const Image& image, const std::function<bool(int x, int y)>& counts = {}) {
  double sum = 0, count = 0;
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      if (counts && !counts(x, y)) continue;
      sum += luminance(image.at(x, y));
      ++count;
    }
  }
  return sum / count;
}

/// Infinite if a pixel is not a number.
inline double largest_difference(const Image& a, const Image& b) {
  double most = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i)
    most = std::max(most, largest_error(Double3(a.pixels[i]), Double3(b.pixels.at(i))));
  return most;
}

struct Reuse {
  const char* name;
  Switch direct, indirect;

  /// Of a small picture's mean, which wanders by a percent or two when all its pixels share a few samples.
  [[nodiscard]] constexpr double tolerance() const { return (direct == Switch::on ? 0.05 : 0.03) * leniency; }
};
inline constexpr Reuse no_reuse{"no ReSTIR", Switch::off, Switch::off},
    direct_reuse{"ReSTIR DI", Switch::on, Switch::off}, indirect_reuse{"ReSTIR GI", Switch::off, Switch::on},
    all_reuse{"ReSTIR DI and GI", Switch::on, Switch::on},
    usual_reuse{"the default ReSTIR", Switch::automatic, Switch::automatic};

/// Real time with its default settings.
class Take : public Studio {
 public:
  explicit Take(const DeviceOptions& device = {}) {
    options = device;
    settings.sampling = {.mode = Mode::realtime};
  }

  Renderer& renderer() {
    if (!renderer_) renderer_.emplace(options);
    return *renderer_;
  }

  void resize(int width, int height) {
    settings.film.width = width;
    settings.film.height = height;
  }

  void use(const Reuse& reuse) {
    settings.realtime.restir_di = reuse.direct;
    settings.realtime.restir_gi = reuse.indirect;
  }

  /// The last of so many more frames.
  Frame draw(int frames = 1) {
    Settings run = settings;
    run.sampling.spp = frames;
    return renderer().render(scene, run);
  }
  Image next(int frames = 1) { return draw(frames).image; }

  /// The last of so many frames in which the camera slides, by `step` each, to where it stands.
  Image arrive(int frames, Double3 step) {
    const Camera end = settings.camera;
    for (int left = frames - 1; left > 0; --left) {
      settings.camera.eye = *end.eye - step * left;
      renderer().advance(scene, settings);
    }
    settings.camera = end;
    return next();
  }

  /// Its mean luminance over a few seeds, as one small frame is noisy.
  double level_on_arrival(int frames, Double3 step) {
    constexpr int seeds = 4;
    double sum = 0;
    for (int i = 0; i < seeds; ++i, ++settings.sampling.seed) sum += level(arrive(frames, step));
    return sum / seeds;
  }

  /// By the path mode on the fastest target. With a denoiser, its shadow rays cross glass as real time's do.
  [[nodiscard]] Frame truth(int spp, Denoise denoise = Denoise::off) const {
    Settings run = settings;
    run.sampling = {.spp = spp, .bounces = settings.sampling.bounces, .denoise = denoise};
    return Renderer().render(scene, run);
  }

  /// With no bias, and a seed for each run. The path mode runs on the fastest target.
  [[nodiscard]] Runs estimate_by(Mode mode, int frames) const {
    Renderer fresh(mode == Mode::path ? DeviceOptions{} : options);
    Settings run = settings;
    run.sampling = {
        .mode = mode, .spp = frames, .bounces = settings.sampling.bounces, .denoise = Denoise::off};
    Runs result(run.film.width, run.film.height);
    for (; run.sampling.seed < runs; ++run.sampling.seed) result.add(fresh.render(scene, run).image);
    return result;
  }

 private:
  std::optional<Renderer> renderer_;
};

/// The targets that have a schedule of their own: CUDA, the fastest of the CPU's, and the one lane that runs
/// as CUDA does.
inline std::vector<std::size_t> schedules() {
  const std::vector<TargetInfo> all = targets();
  const auto fastest = std::ranges::find_if(
      all, [](const TargetInfo& target) { return target.device == "cpu" && target.passed_over.empty(); });
  const std::set<std::size_t> chosen{0, static_cast<std::size_t>(fastest - all.begin()), all.size() - 1};
  return {chosen.begin(), chosen.end()};
}

/// All the cases, or under the sanitizers every fourth: in smaller pictures, their small lamps would be
/// noise.
template <class Cases>
auto affordable_cases(const Cases& cases) {
  std::vector<std::ranges::range_value_t<Cases>> kept;
  for (std::size_t i = 0; i < std::size(cases); i += leniency * leniency) kept.push_back(cases[i]);
  return ::testing::ValuesIn(kept);
}

class TakeOnTargets : public OnEachTarget, protected Take {
 protected:
  TakeOnTargets() : Take(target_options()) {}
};

class TakeOnFastest : public ::testing::Test, protected Take {};

}  // namespace voxlume::testing

#define VOXLUME_TEST_ON_EACH_SCHEDULE(Suite)                                            \
  INSTANTIATE_TEST_SUITE_P(, Suite, ::testing::ValuesIn(voxlume::testing::schedules()), \
                           [](const auto& test) { return voxlume::targets()[test.param].name; })
