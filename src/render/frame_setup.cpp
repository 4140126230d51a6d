#include "render/frame_setup.hpp"

#include <algorithm>

#include "render/camera.hpp"
#include "render/convert.hpp"

#include "render/thumbnail.hpp"

namespace voxlume::render {
namespace {

/// Unless denoising is off: the brightest indirect sample, in multiples of white, and the GGX
/// alpha that blurs caustics enough for light sampling to find them.
constexpr float indirect_limit = 6, caustic_alpha = 0.3f;
/// A ragged cloud has many more faces than a window.
constexpr int glass_crossings = 8, cloud_crossings = 512;

/// A shadow ray that would bring less than this share of the picture's darker parts is seldom worth tracing.
constexpr float faint_share = 0.6f;

/// The tree pays as soon as there are two lamps, unless they are likely the halves of one panel.
bool has_choice(const DeviceScene& built) {
  if (built.lamps().count() != 2) return built.lamps().count() > 2;
  const std::vector<layout::Lamp>& pair = built.lamps().list(built.device()).lamps;
  return pair[0].bits != pair[1].bits || kind_of(pair[0]) != layout::lamp_triangle;
}

void choose_sampler(const DeviceScene& built, LampSampler asked, layout::Lamps& lamps) {
  lamps.by_tree = asked == LampSampler::automatic ? has_choice(built) : asked == LampSampler::tree;
  if (lamps.by_tree) return;
  const LampTables::List& list = built.lamps().list(built.device());
  lamps.lamps = list.device_lamps;
  lamps.slots = list.device_slots;
  // Weighing candidates pays unless there is little to choose from and rays are cheap.
  const bool resamples = lamps.count > 2 || !built.view().tiny || !built.voxels().instances.empty();
  lamps.candidate_bits = resamples ? 2 : 0;
}

/// Just under the scene, so that a flat bottom hides the ground rather than fighting with it.
double ground_height(const Bounds& bounds, const Camera& camera) {
  if (bounds.empty()) return 0;
  const double sight = length(camera.target.value_or(Double3{}) - camera.eye.value_or(Double3{}));
  return bounds.lower.y - 4e-6 * (std::abs(bounds.lower.y) + std::min(sight, 4 * length(bounds.size())));
}

layout::Fog fog_layer(const Fog& fog, double bottom, const DeviceScene& built) {
  // Well over a point light, so that its glow is round.
  const double usual =
      std::max({built.bounds().upper.y - bottom, 1.5 * (built.lamps().highest_point() - bottom), 0.0});
  const double height = fog.height ? *fog.height : usual;
  return {fog.density, static_cast<float>(bottom), static_cast<float>(bottom + height), fog.anisotropy,
          to_layout(fog.color)};
}

}  // namespace

FrameSetup::FrameSetup(const DeviceScene& built, const Settings& settings, const Camera& camera)
    : scene(built.view()) {
  const double height = ground_height(built.bounds(), camera);
  const bool suits = !settings.environment.radiance && !settings.environment.map && !built.bounds().empty() &&
                     camera.eye.value_or(Double3{}).y > height;
  scene.has_ground =
      settings.ground.mode == GroundMode::automatic ? suits : settings.ground.mode != GroundMode::off;
  scene.ground_height = static_cast<float>(height);
  scene.ground_color = to_layout(settings.ground.color);

  const Sampling& sampling = settings.sampling;
  const bool unbiased = sampling.denoise == Denoise::off, crosses_glass = !unbiased && built.glass().any;
  choose_sampler(built, sampling.lamps, scene.lamps);
  frame = {.camera = to_layout(camera, settings.film, built.bounds()),
           .sky = built.sky().under(settings.environment, settings.sun, camera),
           .filter = static_cast<layout::Filter>(settings.film.filter),
           .bounces = sampling.bounces,
           .seed = static_cast<std::uint32_t>(sampling.seed) * 0x9e3779b9u +
                   static_cast<std::uint32_t>(sampling.frame) * 0x85ebca6bu,
           .indirect_limit = std::numeric_limits<float>::infinity(),
           .caustic_alpha = unbiased ? 0 : caustic_alpha,
           .shadow_crossings = built.glass().faceless ? cloud_crossings
                               : crosses_glass        ? glass_crossings
                                                      : 0,
           .shadows_cross_glass = crosses_glass,
           .transparent = settings.film.transparent,
           .mipmaps = sampling.mipmaps == Mipmaps::automatic ? !unbiased : sampling.mipmaps == Mipmaps::on,
           .ground_is_map = settings.ground.mode == GroundMode::shadow && settings.environment.map,
           .has_media = built.glass().murky || settings.fog.density > 0,
           .fog_light = settings.fog.density > 0,
           .fog = fog_layer(settings.fog, height, built)};
}

Levels meter(const DeviceScene& built, const Settings& settings, const Camera& camera) {
  std::vector<float> levels;
  std::ranges::transform(thumbnail(built, settings, camera, 16).pixels, std::back_inserter(levels),
                         [](Color c) { return max_component(c); });
  std::ranges::sort(levels);
  const float white = std::max({1.0f, std::exp2(-settings.film.exposure_ev), levels[levels.size() * 3 / 4]});
  float sum = 0;
  for (const float level : levels) sum += std::min(level, white);
  return {levels[levels.size() / 4], white, sum / static_cast<float>(levels.size())};
}

void FrameSetup::expose(const Levels& levels, const Settings& settings) {
  // Among voxels and a few triangles, rays are too cheap for that.
  if (!scene.tiny) frame.faint_light = faint_share * levels.dark;
  if (settings.sampling.denoise != Denoise::off) frame.indirect_limit = indirect_limit * levels.white;
}

void FrameSetup::meter(const DeviceScene& built, const Settings& settings, const Camera& camera) {
  if (settings.sampling.denoise != Denoise::off || !scene.tiny)
    expose(render::meter(built, settings, camera), settings);
}

}  // namespace voxlume::render
