#include "render/realtime/realtime_mode.hpp"

#include <cmath>

#include "base/stopwatch.hpp"
#include "render/camera.hpp"
#include "render/camera_media.hpp"
#include "render/convert.hpp"
#include "render/ray_query.hpp"

namespace voxlume::render {
namespace {

/// For this long after a change, histories are short.
constexpr float settling_seconds = 0.25f;
constexpr int frames_between_metering = 16;

/// Whether the frames of one settings can lean on those of the other.
bool continues(const Settings& a, const Settings& b) {
  const auto essence = [](const Settings& s) {
    return std::tie(s.film.width, s.film.height, s.film.filter, s.film.transparent, s.sampling.bounces,
                    s.sampling.denoise, s.sampling.seed, s.realtime);
  };
  return essence(a) == essence(b);
}

/// Whether the eye has gone through something. Light on its two sides need have nothing in common, even on
/// one floor.
bool is_parted(const DeviceScene& built, const Camera& from, const Camera& to) {
  const Double3 start = from.eye.value_or(Double3{}), way = to.eye.value_or(Double3{}) - start;
  if (!(length(way) > 0)) return false;
  RayQuery query;
  query.add(Float3(start), Float3(normalize(way)), static_cast<float>(length(way)));
  query.run(built, layout::Query::any, false);
  return query.hit(0);
}

/// An orthographic view has no such measure, and so a huge one.
float parallax(const layout::Camera& from, const layout::Camera& to) {
  return to.pixel_angle > 0 ? length(from_layout(to.eye) - from_layout(from.eye)) / to.pixel_angle
                            : layout::far_away;
}

}  // namespace

void RealtimeMode::follow(const Job& job, const FrameSetup& setup, bool repeated) {
  const Settings& settings = job.settings;
  const DeviceScene::Changes changes = repeated ? DeviceScene::Changes{} : job.changes;
  const layout::Triple sun = setup.frame.sky.sun_direction;
  if (!last_ || changes.rebuilt || !continues(last_->settings, settings) ||
      last_->camera.projection != job.camera.projection || last_->camera.rig != job.camera.rig ||
      is_parted(job.built, last_->camera, job.camera)) {
    lighting_.reset();
    cache_.reset();
    last_ = {settings, job.camera, sun};
    moment_ = {.frame = -1};
    since_relit_ = since_changed_ = 1e6;
  }
  const Settings& old = last_->settings;
  const int frame = moment_.frame + 1;
  const bool is_near = changes.everywhere || !noticed(changes.places, job).empty();
  const bool lights_changed =
      frame > 0 && ((changes.lights && is_near) ||
                    std::tie(old.environment, old.sun, old.fog, old.ground) !=
                        std::tie(settings.environment, settings.sun, settings.fog, settings.ground) ||
                    std::tie(sun.x, sun.y, sun.z) != std::tie(last_->sun.x, last_->sun.y, last_->sun.z));
  // An edit may also let the sun in, or shut it out.
  const bool sudden = meter_.follow(job.built, settings, job.camera, frame > 0 && changes.any && is_near,
                                    lights_changed || frame % frames_between_metering == 0);
  const bool relit = lights_changed || (frame > 0 && sudden);
  // What a pass of the user's does to the light may differ in any frame.
  const bool has_passes =
      std::ranges::any_of(job.passes, [](const Pass& pass) { return pass.after != PassPoint::tone_map; });
  const bool changed =
      relit || has_passes || old.film.effects != settings.film.effects || (frame > 0 && changes.any);
  const bool newly_relit = relit && since_relit_ >= settling_seconds;
  since_relit_ = relit ? 0 : since_relit_ + 1 / settings.sampling.fps;
  since_changed_ = changed ? 0 : since_changed_ + 1 / settings.sampling.fps;
  const bool jitters = settings.realtime.antialias;
  const Float2 place = place_in_pixel(frame, settings.sampling.seed);
  moment_ = {.frame = frame,
             .fps = settings.sampling.fps,
             .camera_moved = job.camera != last_->camera,
             .relit = relit,
             .newly_relit = newly_relit,
             .lately_relit = since_relit_ < settling_seconds,
             .lately_changed = since_changed_ < 4 * settling_seconds && frame > 0,
             .jitter_x = jitters ? place.x - 0.5f : 0,
             .jitter_y = jitters ? place.y - 0.5f : 0,
             .last_jitter_x = moment_.jitter_x,
             .last_jitter_y = moment_.jitter_y};
}

void RealtimeMode::draw_one(const Job& job, bool repeated, Frame& report) {
  const Stopwatch clock;
  const Settings& settings = job.settings;
  const float scale = scale_for(settings.sampling);
  Settings traced = settings;
  traced.film = scaled(settings.film, scale);
  traced.sampling.frame = 0;  // Frames follow one sequence of random numbers.
  FrameSetup setup(job.built, traced, job.camera);
  find_camera_media(job.scene, job.built, job.camera.eye.value_or(Double3{}), setup.frame);
  follow(job, setup, repeated);

  setup.expose(meter_.levels(), settings);
  setup.frame.least_albedo = 1e-5f;
  setup.scene.has_motion = setup.scene.has_motion && !repeated;
  passes_.begin(job.passes, settings, setup.frame.camera, moment_.frame);
  setup.frame.camera.has_lens = false;

  report.scale = scale;
  const Plan plan(job.built, setup, settings);
  // Pools are shared, and so favour near lamps far less than the tree does; bounces must find those.
  if (plan.restir_di) setup.scene.lamps.reach /= 8;
  if (!lighting_ || !lighting_->suits(plan, traced.film.width, traced.film.height))
    lighting_.emplace(device_, plan, traced.film.width, traced.film.height);
  if (plan.cache && !cache_) cache_.emplace(device_);
  report.passes.push_back({"camera", clock.milliseconds()});

  const auto reach =
      static_cast<float>(length(job.camera.target.value_or(Double3{}) - job.camera.eye.value_or(Double3{})));
  const layout::Camera last_camera =
      moment_.camera_moved ? to_layout(last_->camera, traced.film, job.built.bounds()) : setup.frame.camera;
  const bool smooths = moment_.camera_moved && settings.realtime.antialias &&
                       settings.realtime.show == Shown::picture,
             smooths_lamps = smooths && scale == 1 && setup.scene.lamps.count > 0;
  const Lighting::Job lit{setup,
                          last_camera,
                          moment_,
                          scale,
                          reach,
                          meter_.levels().white,
                          settings.realtime.show,
                          smooths_lamps,
                          plan.cache ? &*cache_ : nullptr,
                          passes_,
                          report};
  const Buffers& buffers = lighting_->draw(lit);
  film_ = settings.film;
  // A wider filter would blend faces that meet only in the atlas.
  if (job.camera.projection == Projection::rig) film_.filter = Filter::box;
  Buffer edges;
  if (smooths && scale < 1 && !plan.unbiased)
    timed(device_, report, "edges", [&] { edges = lighting_->trace_edges(lit, film_); });
  const Upscaler::Input input{.color = buffers.at("color"),
                              .depth = buffers.at("depth"),
                              .motion = buffers.at("motion"),
                              .reactive = smooths_lamps ? buffers.at("lamp_edges").channels(3, 1) : Buffer(),
                              .edges = edges,
                              .route = plan.detours ? buffers.at("route") : Buffer(),
                              .white = meter_.levels().white,
                              .parallax = parallax(last_camera, setup.frame.camera),
                              .spills = passes_.uses(PassPoint::glass, "color"),
                              .temporal = settings.realtime.antialias,
                              .exact = plan.unbiased};
  timed(device_, report, "upscale", [&] { picture_ = upscaler_->upscale(input, moment_, film_); });
  last_ = {settings, job.camera, setup.frame.sky.sun_direction};
}

}  // namespace voxlume::render
