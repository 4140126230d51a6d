#include "render/shadow_catcher.hpp"

#include "base/parallel.hpp"
#include "base/stopwatch.hpp"
#include "render/path_mode.hpp"
#include "render/still_denoiser.hpp"

namespace voxlume::render {
namespace {

/// The share of the time that goes to the things on the ground, and then up to the ground with them.
constexpr double objects_done = 0.4, shadows_done = 0.8;
constexpr int ground_samples = 64;

/// With the lights that are not things, and nothing for a ray to hit.
layout::Scene emptied(layout::Scene scene, bool has_ground) {
  scene.root = layout::link_none;
  scene.voxels.node_count = scene.loose_spheres = 0;
  scene.has_ground = has_ground;
  scene.lamps.points_only = true;
  return scene;
}

struct Part : Frame {
  Noise noise;
};

/// Leaves in `lit` how many times brighter the ground is than it would be alone, premultiplied by the share
/// of the pixel that sees it.
void divide(Part& lit, const Frame& alone, bool is_grey) {
  parallel_for(lit.image.pixels.size(), 4096, [&](std::size_t i) {
    const float share = lit.alpha.pixels[i], alone_share = alone.alpha.pixels[i];
    const auto ratio = [&](float with, float without) {
      return without > 0 ? std::clamp(with * alone_share / without, 0.0f, 5 * share) : share;
    };
    const Color with = lit.image.pixels[i], without = alone.image.pixels[i];
    const float grey = ratio(luminance(with), luminance(without));
    lit.image.pixels[i] =
        is_grey ? Color{grey, grey, grey}
                : Color{ratio(with.x, without.x), ratio(with.y, without.y), ratio(with.z, without.z)};
    if (!lit.noise.variance.pixels.empty() && lit.noise.variance.pixels[i] > 0)
      lit.noise.variance.pixels[i] *=
          alone_share * alone_share / std::max(luminance(without * without), 1e-12f);
  });
}

}  // namespace

void trace_with_catcher(device::Device& device, FrameSetup setup, const Settings& settings,
                        const ProgressCallback& progress, Frame& frame) {
  const Stopwatch clock;
  bool stopped = false;
  const auto trace = [&](const layout::Scene& scene, const Settings& with, double from, double to) {
    Part part;
    part.noise = trace_paths(
        device, scene, setup.frame, with,
        [&](const Progress& at) {
          stopped = stopped || (progress && !progress({from + (to - from) * at.fraction, clock.seconds()}));
          return !stopped;
        },
        part);
    return part;
  };

  Settings part = settings;
  if (part.sampling.time_limit_seconds) *part.sampling.time_limit_seconds *= objects_done;
  setup.frame.pass = layout::Pass::under_ground;
  Part objects = trace(setup.scene, part, 0, objects_done);
  const auto denoise = [&](const layout::Scene& seen, bool has_ground, Part& noisy) {
    FrameSetup guides = setup;
    guides.scene = seen;
    guides.scene.has_ground = has_ground;
    if (!noisy.noise.variance.pixels.empty()) denoise_still(device, guides, noisy.noise, noisy);
    noisy.noise = {};
  };
  denoise(setup.scene, false, objects);

  // Both pictures of the ground have the same samples, so they are the same where nothing is in the way.
  const bool counted = settings.sampling.spp || settings.sampling.time_limit_seconds;
  part.sampling = {.spp = stopped   ? 1
                          : counted ? std::max(static_cast<int>(objects.samples_per_pixel), 1)
                                    : ground_samples};
  setup.frame.pass = layout::Pass::ground_only;
  setup.frame.transparent = true;
  setup.frame.fog.density = 0;
  setup.frame.fog_light = false;
  if (const auto limit = settings.sampling.time_limit_seconds) {
    const Stopwatch trial;
    trace(setup.scene, {.film = settings.film, .sampling = {.spp = 1}}, objects_done, objects_done);
    const double affordable = (*limit - clock.seconds()) / (1.6 * trial.seconds());
    part.sampling.spp = static_cast<int>(std::clamp<double>(affordable, 1, *part.sampling.spp));
  }
  if (settings.sampling.denoise == Denoise::builtin) part.sampling.denoise = Denoise::builtin;
  Part lit = trace(setup.scene, part, objects_done, shadows_done);
  part.sampling.denoise = Denoise::off;
  part.sampling.spp = std::max(static_cast<int>(lit.samples_per_pixel), 1);
  const Part alone = trace(emptied(setup.scene, true), part, shadows_done, 1);
  divide(lit, alone, settings.film.transparent);
  denoise(emptied(setup.scene, true), true, lit);
  Part backdrop;
  if (!settings.film.transparent) {
    setup.frame.pass = layout::Pass::light;
    setup.frame.transparent = setup.frame.has_media = false;
    part.sampling.spp = std::min(*part.sampling.spp, 16);
    backdrop = trace(emptied(setup.scene, false), part, 1, 1);
  }

  parallel_for(objects.image.pixels.size(), 4096, [&](std::size_t i) {
    const Color gain = lit.image.pixels[i] - Color{1, 1, 1} * lit.alpha.pixels[i];
    if (settings.film.transparent) {
      float& alpha = objects.alpha.pixels[i];
      alpha = std::min(alpha + std::max(-gain.y, 0.0f), 1.0f);
    } else {
      objects.image.pixels[i] = max(objects.image.pixels[i] + backdrop.image.pixels[i] * gain, Color{});
    }
  });
  frame.image = std::move(objects.image);
  frame.alpha = std::move(objects.alpha);
  frame.samples_per_pixel = objects.samples_per_pixel;
  frame.rays = objects.rays + lit.rays + alone.rays + backdrop.rays;
}

}  // namespace voxlume::render
