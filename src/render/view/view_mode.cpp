#include "render/view/view_mode.hpp"

#include <bit>

#include "base/fail.hpp"
#include "base/stopwatch.hpp"
#include "render/camera.hpp"
#include "render/camera_media.hpp"
#include "render/convert.hpp"
#include "render/passes/declarations.hpp"
#include "render/realtime/lighting.hpp"
#include "transfer_passes.hpp"

namespace voxlume::render {
namespace {

constexpr int frames_between_metering = 8, veil_crossings = 8;
constexpr float adapting_seconds = 0.25f;
/// Of tracing texels, in a frame that is shown and in the further frames of one picture.
constexpr float moving_effort = 0.22f, repeated_effort = 1.5f;
/// Of the picture's darker parts. A shadow ray that would bring a texel less, as from a far lamp by day, is
/// seldom traced.
constexpr float faint_texel_light = 0.15f;
/// The most of the screen's white that they are taken to be, as the view may have turned since it was
/// metered.
constexpr float darker_parts = 0.125f;
/// A move of the sun that would show as a patchwork if texels took turns.
constexpr float sudden_degrees = 3;
/// Stored light is still converging, so older frames fade from the picture.
constexpr int most_blended_texel_frames = 12;

/// Whether the stored light of one settings holds for the other.
bool continues(const Settings& a, const Settings& b) {
  const auto essence = [](const Settings& s) {
    return std::tie(s.sampling.bounces, s.sampling.denoise, s.sampling.seed, s.texel);
  };
  return essence(a) == essence(b);
}

bool has_same_lights(const Settings& a, const Settings& b) {
  return std::tie(a.environment, a.sun, a.fog, a.ground) == std::tie(b.environment, b.sun, b.fog, b.ground);
}

bool has_same_look(const Settings& a, const Settings& b) {
  const auto look = [](const Settings& s) {
    return std::tie(s.film.filter, s.film.transparent, s.direct, s.sampling.mipmaps);
  };
  return look(a) == look(b);
}

/// Those that need only the colour.
std::vector<Pass> runnable(std::span<const Pass> passes) {
  check(passes);
  std::vector<Pass> list = for_stills({passes.begin(), passes.end()});
  std::ranges::copy_if(passes, std::back_inserter(list),
                       [](const Pass& pass) { return pass.after == PassPoint::tone_map; });
  return list;
}

void fit(Buffer& buffer, device::Device& device, const Film& film, int channels) {
  if (buffer.picture().width != film.width || buffer.picture().height != film.height)
    buffer = {device, film.width, film.height, channels};
}

}  // namespace

void ViewMode::follow(const Job& job, const Settings& traced, const FrameSetup& setup, bool repeated) {
  const Settings& settings = job.settings;
  const DeviceScene::Changes changes = repeated ? DeviceScene::Changes{} : job.changes;
  const layout::Triple sun = setup.frame.sky.sun_direction;
  const bool begins = !last_ || (changes.rebuilt && !changes.shift) || !continues(last_->settings, settings);
  if (!begins && changes.shift) last_->camera = moved(last_->camera, Transform::translate(*changes.shift));
  if (begins) {
    last_ = {settings, job.camera, sun};
    texels_.reset();
    if (settings.sampling.mode == Mode::texel) texels_.emplace(device_, settings.texel);
  }
  frame_ = begins ? 0 : frame_ + 1;

  const std::vector<Bounds> places = noticed(changes.places, job);
  const bool relit = !begins && (changes.everywhere || !has_same_lights(last_->settings, settings) ||
                                 from_layout(sun) != from_layout(last_->sun));
  const bool edited = relit || (!begins && !places.empty());
  if (texels_ && edited) texels_->doubt(places, relit);

  // A picture of many frames stands by itself, and does not adapt from the one before.
  const bool jumps = begins || (!repeated && settings.sampling.spp.value_or(1) > 1);
  // Texels notice edits by themselves, but the direct mode's ambient light follows the meter.
  const bool changed = texels_ ? relit : edited;
  const bool sudden = meter_.follow(
      job.built, traced, job.camera, changed,
      jumps || changed || (frame_ % frames_between_metering == 0 && rested_ < frames_between_metering));
  if (texels_ && relit &&
      (sudden || length(from_layout(sun) - from_layout(last_->sun)) > radians(sudden_degrees)))
    texels_->forget();
  const float mean = meter_.levels().mean;
  const bool snaps = jumps || relit || sudden || std::abs(level_ - mean) <= 0.02f * mean || mean == 0;
  level_ = std::lerp(level_, mean, snaps ? 1 : 1 / std::max(adapting_seconds * settings.sampling.fps, 1.0f));

  const bool resized =
      color_.picture().width != traced.film.width || color_.picture().height != traced.film.height;
  const bool moves = begins || relit || changes.any || resized || job.camera != last_->camera ||
                     !has_same_look(last_->settings, settings) || (texels_ ? texels_->settling() : !snaps);
  rested_ = moves ? 0 : std::min(rested_ + 1, 1 << 20);
}

layout::Realtime ViewMode::arguments(const Job& job, const Film& traced, const FrameSetup& setup) {
  const Settings& settings = job.settings;
  const Direct direct = texels_ ? Direct{} : settings.direct;
  const Float2 place = place_in_pixel(rested_, 0);
  layout::Realtime now{
      .columns = traced.width,
      .rows = traced.height,
      .frame = frame_,
      .last_camera = to_layout(last_->camera, traced, job.built.bounds()),
      .white = meter_.levels().white,
      .cone_share = 1,
      .view = {.texels = texels_.has_value(),
               .lighting = direct.lighting,
               .shadows = direct.shadows,
               .reflections = direct.reflections && direct.lighting,
               .guides = passes_.uses(PassPoint::glass, "depth") || passes_.uses(PassPoint::glass, "motion"),
               .jitters = rested_ > 0,
               .film_u = place.x,
               .film_v = place.y,
               .share = 1 / static_cast<float>(
                                std::min(rested_, texels_ ? most_blended_texel_frames : rested_) + 1),
               .fade_distance = settings.fog.distance.value_or(layout::far_away),
               .daylight = daylight_.of(job.built.sky(), setup, level_)}};
  fit(color_, device_, traced, 4);
  now.view.color = color_;
  if (now.view.guides) {
    fit(depth_, device_, traced, 1);
    fit(motion_, device_, traced, 2);
    now.pictures.depth = depth_;
    now.pictures.motion = motion_;
  }
  return now;
}

void ViewMode::draw_one(const Job& job, bool repeated, Frame& report) {
  const Stopwatch clock;
  const Settings& settings = job.settings;
  if (!std::has_single_bit(static_cast<unsigned>(settings.texel.resolution)))
    fail("texel.resolution must be a power of two, not {}", settings.texel.resolution);
  report.scale = scale_for(settings.sampling);
  Settings traced = settings;
  traced.film = scaled(settings.film, report.scale);
  traced.sampling.frame = 0;  // Frames follow one sequence of random numbers.
  // Direct light has no caustics to bring the sun through glass.
  if (settings.sampling.mode == Mode::direct) traced.sampling.denoise = Denoise::automatic;
  FrameSetup setup(job.built, traced, job.camera);
  find_camera_media(job.scene, job.built, job.camera.eye.value_or(Double3{}), setup.frame);
  follow(job, traced, setup, repeated);
  setup.expose(meter_.levels(), settings);
  if (texels_)
    setup.frame.faint_light =
        faint_texel_light *
        std::min(meter_.levels().dark, darker_parts * std::exp2(-settings.film.exposure_ev));
  // A texel averages many samples, so it can take brighter ones than a pixel can.
  setup.frame.indirect_limit *= 4;
  setup.scene.has_motion = setup.scene.has_motion && !repeated;
  setup.scene.rounds_levels = true;
  setup.scene.has_veils = !texels_ && job.built.materials().any_veil();
  if (setup.scene.has_veils)
    setup.frame.shadow_crossings = std::max(setup.frame.shadow_crossings, veil_crossings);
  passes_.begin(runnable(job.passes), settings, setup.frame.camera, frame_);
  setup.frame.camera.has_lens = false;
  layout::Realtime now = arguments(job, traced.film, setup);
  const float share = now.view.share;
  if (texels_)
    texels_->prepare(setup.frame.camera, job.built.materials().any_layered() ? layout::texel_layers : 1, now);
  report.passes.push_back({"camera", clock.milliseconds()});

  timed(device_, report, "view", [&] {
    const auto view = [&] {
      report.rays += device_.run(layout::Stage::Viewing, setup.scene, setup.frame, now);
    };
    view();
    if (texels_ && texels_->make_room(now.view.store)) view();
  });
  if (texels_) {
    const float effort = repeated ? repeated_effort : moving_effort;
    timed(device_, report, "texels", [&] { texels_->trace(setup, now, effort, report); });
    timed(device_, report, "compose", [&] { texels_->compose(now, share, color_); });
  }
  finish(job, report);
  last_ = {settings, job.camera, setup.frame.sky.sun_direction};
}

void ViewMode::finish(const Job& job, Frame& report) {
  film_ = job.settings.film;
  Buffers buffers{{"color", color_}, {"depth", depth_}, {"motion", motion_}};
  // Passes must leave the blended frames as they are.
  if (const layout::Picture& traced = color_; passes_.uses(PassPoint::glass, "color")) {
    fit(copy_, device_, {.width = traced.width, .height = traced.height}, 4);
    run_pass(device_, passes::copy_channels, traced.channels, {color_, copy_});
    buffers["color"] = copy_;
  }
  passes_.run(PassPoint::glass, buffers, report.passes);
  const Buffer& color = buffers.at("color");
  picture_ = color;
  if (report.scale == 1) return;
  timed(device_, report, "upscale", [&] {
    picture_ =
        upscaler_->upscale({.color = color, .white = meter_.levels().white, .temporal = false}, {}, film_);
  });
}

}  // namespace voxlume::render
