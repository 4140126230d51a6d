#include "render/realtime/lighting.hpp"

#include "compose_passes.hpp"
#include "denoise_passes.hpp"
#include "edges_passes.hpp"
#include "resolve_passes.hpp"

namespace voxlume::render {
namespace {

using layout::Stage;

/// A cell spans up to this many pixels, which its paths can keep fed; in a large picture, this share of the
/// height; and at most this angle.
constexpr float cell_pixels = 40, cell_share = 1.0f / 16, widest_cell = 0.1f;
/// With this many, it hardly matters how many a path has left.
constexpr int endless_bounces = 16;
/// In frames. More makes a sample linger, and the denoiser then takes it for detail.
constexpr float most_confidence = 4;
constexpr int cache_row = 1024;

int squares(int pixels, int side) { return (pixels + side - 1) / side; }

layout::Light light_for(Shown shown) {
  switch (shown) {
    case Shown::direct: return layout::Light::direct;
    case Shown::indirect: return layout::Light::indirect;
    case Shown::cache: return layout::Light::cache;
    default: return layout::Light::all;
  }
}

}  // namespace

void timed(device::Device& device, Frame& report, std::string_view name, const std::function<void()>& work) {
  report.passes.push_back({std::string(name), device.time(work) * 1000});
}

CacheTables::CacheTables(device::Device& device)
    : keys(device, layout::cache_slots, 1, 1),
      claims(device, layout::cache_slots, 1, 1),
      light(device, layout::cache_slots * 4, 1, 1),
      sums(device, layout::cache_slots * 8, 1, 1),
      idle(device, cache_row, layout::cache_slots / cache_row, 1) {}

Lighting::Lighting(device::Device& device, const Plan& plan, int width, int height)
    : device_(device),
      plan_(plan),
      width_(width),
      height_(height),
      diffuse_(device, Denoiser::Signal::diffuse),
      specular_(device, Denoiser::Signal::specular),
      glass_(device, Denoiser::Signal::glass) {
  for (const char* name : {"depth", "drift"}) add(name, 1);
  for (const char* name : {"ids", "motion", "image_motion"}) add(name, 2);
  for (const char* name : {"position", "last_position", "albedo", "gloss_albedo"}) add(name, 3);
  for (const char* name :
       {"normal", "last_normal", "emitted", "diffuse", "specular", "lamp_edges", "spare", "color"})
    add(name, 4);
  if (plan.thins_bounces) add("bounce_chance", 1);
  if (plan.detours) {
    add("route", 1);
    add("legs", layout::leg_channels * (plan.glass ? 1 + layout::side_branches : 1));
  }
  if (plan.glass) {
    for (const char* name : {"front_position", "last_front_position", "front_motion", "front_normal",
                             "last_front_normal", "glass"})
      add(name, 4);
  }
  const auto add_table = [&](const char* name, int words) { buffers_[name] = Buffer(device, words, 1, 1); };
  if (plan.restir_di) {
    add("lit", 7);
    add_table("pools", squares(width, layout::pool_side) * squares(height, layout::pool_side) *
                           layout::pool_size * layout::reservoir_words);
    for (const char* name : {"direct", "last_direct"})
      add_table(name, width * height * layout::reservoir_words);
  }
  if (plan.restir_gi) {
    add("fresh", 10);
    for (const char* name : {"indirect", "last_indirect"})
      add_table(name, width * height * layout::reservoir_words);
  }
}

void Lighting::add(const std::string& name, int channels) {
  buffers_[name] = Buffer(device_, width_, height_, channels);
}

layout::Realtime Lighting::arguments(const Job& job) const {
  const layout::Frame& frame = job.setup.frame;
  const layout::Footprint cell =
      footprint_of(frame.camera, std::max(cell_pixels, static_cast<float>(height_) * cell_share));
  layout::Realtime now{
      .columns = width_,
      .rows = height_,
      .frame = job.moment.frame % (1 << 22),
      .last_camera = job.last_camera,
      .jitter_x = job.moment.jitter_x,
      .jitter_y = job.moment.jitter_y,
      .white = job.white,
      .cone_share = job.scale / 2,
      .detours = plan_.detours,
      .layered = plan_.layered,
      .glass = plan_.glass,
      .restir_di = plan_.restir_di,
      .restir_gi = plan_.restir_gi,
      .unbiased = plan_.unbiased,
      .thins_bounces = plan_.thins_bounces,
      .light = light_for(job.shown),
      .cache = {plan_.cache, frame.bounces < endless_bounces, cell.width, std::min(cell.angle, widest_cell)}};
  using P = layout::Realtime::Pictures;
  static constexpr std::pair<const char*, layout::Picture P::*> named[] = {
      {"depth", &P::depth},
      {"ids", &P::ids},
      {"motion", &P::motion},
      {"route", &P::route},
      {"legs", &P::legs},
      {"front_position", &P::front_position},
      {"front_normal", &P::front_normal},
      {"front_motion", &P::front_motion},
      {"emitted", &P::emitted},
      {"position", &P::position},
      {"normal", &P::normal},
      {"albedo", &P::albedo},
      {"gloss_albedo", &P::gloss_albedo},
      {"drift", &P::drift},
      {"image_motion", &P::image_motion},
      {"diffuse", &P::diffuse},
      {"specular", &P::specular},
      {"glass", &P::glass},
      {"bounce_chance", &P::bounce_chance},
      {"lamp_edges", &P::lamp_edges},
      {"lit", &P::lit},
      {"fresh", &P::fresh},
      {"pools", &P::pools}};
  for (const auto& [name, member] : named) {
    if (const auto found = buffers_.find(name); found != buffers_.end()) now.pictures.*member = found->second;
  }
  if (job.cache != nullptr) {
    now.pictures.cache_keys = job.cache->keys;
    now.pictures.cache_claims = job.cache->claims;
    now.pictures.cache_light = job.cache->light;
    now.pictures.cache_sums = job.cache->sums;
  }
  return now;
}

void Lighting::run(const Job& job, Stage stage, const layout::Frame& frame, const layout::Realtime& now) {
  job.report.rays += device_.run(stage, job.setup.scene, frame, now);
}

const Buffers& Lighting::draw(const Job& job) {
  for (const std::string name :
       {"position", "normal", "front_position", "front_normal", "direct", "indirect"}) {
    if (buffers_.contains(name)) std::swap(buffers_[name], buffers_["last_" + name]);
  }
  const auto stage = [&](const char* name, const std::function<void()>& work) {
    timed(device_, job.report, name, work);
  };
  const auto passes_after = [&](PassPoint point) { job.passes.run(point, buffers_, job.report.passes); };

  stage("visibility", [&] { run(job, Stage::Visibility, job.setup.frame, arguments(job)); });
  passes_after(PassPoint::visibility);
  if (plan_.cache) stage("cache", [&] { update_cache(job); });
  if (plan_.restir_di) stage("restir_di", [&] { reuse(job, true); });
  stage("shading", [&] { shade(job); });
  if (plan_.restir_gi) stage("restir_gi", [&] { reuse(job, false); });
  passes_after(PassPoint::shading);
  if (plan_.denoiser) stage("denoiser", [&] { denoise(job); });
  passes_after(PassPoint::denoiser);
  if (plan_.glass) stage("glass", [&] { draw_glass(job); });
  if (job.smooths_lamps) stage("lamp_edges", [&] { smooth_lamps(job); });
  stage("compose", [&] {
    const bool glass = plan_.glass && light_for(job.shown) == layout::Light::all;
    run_pass(device_, passes::compose, layout::Composition{plan_.layered, glass, job.smooths_lamps},
             {buffers_["emitted"], buffers_["lamp_edges"], buffers_["albedo"], buffers_["diffuse"],
              buffers_["gloss_albedo"], buffers_["specular"], buffers_[glass ? "glass" : "emitted"],
              buffers_["color"]});
    show(job);
  });
  passes_after(PassPoint::glass);
  return buffers_;
}

void Lighting::update_cache(const Job& job) {
  const Moment& moment = job.moment;
  const CacheTables& cache = *job.cache;
  layout::Realtime now = arguments(job);
  now.columns = squares(width_, layout::cache_path_spacing);
  now.rows = squares(height_, layout::cache_path_spacing);
  // Old light must not come back through the ends of these paths.
  now.cache.on = !moment.newly_relit;
  // Its samples have not yet been dimmed by the bounces before them.
  layout::Frame frame = job.setup.frame;
  frame.indirect_limit *= 4;

  run(job, Stage::CacheUpdate, frame, now);
  const float seconds = moment.lately_relit ? 0.07f : moment.lately_changed ? 0.3f : 2;
  const layout::CacheAging aging{moment.newly_relit ? 0 : 1 - 1 / moment.frames_in(seconds),
                                 moment.frames_in(1), job.white};
  run_pass(device_, passes::resolve_cache, aging,
           {cache.keys, cache.claims, cache.light, cache.sums, cache.idle});
}

void Lighting::reuse(const Job& job, bool direct) {
  layout::Realtime now = arguments(job);
  now.pictures.reservoirs = buffers_[direct ? "direct" : "indirect"];
  now.pictures.last_reservoirs = buffers_[direct ? "last_direct" : "last_indirect"];
  // A reservoir holds its light as it was.
  now.most_confidence = job.moment.relit ? 0 : most_confidence;
  layout::Frame frame = job.setup.frame;
  if (direct) {
    layout::Realtime pools = now;
    pools.columns = squares(width_, layout::pool_side) * layout::pool_size;
    pools.rows = squares(height_, layout::pool_side);
    run(job, Stage::Presampling, frame, pools);
  } else {
    // Light from behind glass keeps its own sample, so here glass is in the way.
    frame.shadow_crossings = 0;
    frame.has_media = false;
  }
  run(job, direct ? Stage::DirectReuse : Stage::IndirectReuse, frame, now);
}

void Lighting::shade(const Job& job) {
  if (plan_.thins_bounces) {
    const layout::Rationing how{.least = job.moment.camera_moved ? 0.35f : 0.75f,
                                .noise = 0.09f * job.scale * job.scale};
    run_pass(device_, passes::ration, how,
             {buffers_["diffuse"], buffers_["motion"], buffers_["bounce_chance"]});
  }
  run(job, Stage::Shading, job.setup.frame, arguments(job));
}

void Lighting::denoise(const Job& job) {
  const Denoiser::Surfaces surfaces{{buffers_["position"], buffers_["normal"]},
                                    {buffers_["last_position"], buffers_["last_normal"]},
                                    buffers_["motion"],
                                    buffers_["image_motion"],
                                    job.setup.scene.has_motion ? buffers_["drift"] : Buffer()};
  diffuse_.run(job.moment, job.setup.frame.camera, surfaces, buffers_["diffuse"], buffers_["spare"]);
  if (plan_.layered)
    specular_.run(job.moment, job.setup.frame.camera, surfaces, buffers_["specular"], buffers_["spare"]);
}

void Lighting::draw_glass(const Job& job) {
  layout::Realtime now = arguments(job);
  for (; now.branch < layout::side_branches + (1 << layout::frosted_sample_bits); ++now.branch)
    run(job, Stage::Glass, job.setup.frame, now);
  if (!plan_.denoiser) return;
  glass_.run(job.moment, job.setup.frame.camera,
             {{buffers_["front_position"], buffers_["front_normal"]},
              {buffers_["last_front_position"], buffers_["last_front_normal"]},
              buffers_["front_motion"],
              buffers_["front_motion"].channels(2, 2)},
             buffers_["glass"], buffers_["spare"]);
}

void Lighting::smooth_lamps(const Job& job) {
  layout::Frame frame = job.setup.frame;
  frame.bounces = 0;
  frame.seed += job.moment.frame;
  frame.filter = layout::Filter::box;
  for (layout::Realtime now = arguments(job); now.branch < layout::lamp_edge_samples; ++now.branch)
    run(job, Stage::LampEdges, frame, now);
}

Buffer Lighting::trace_edges(const Job& job, const Film& film) {
  if (edges_.picture().width != film.width || edges_.picture().height != film.height) {
    edges_ = Buffer(device_, film.width, film.height, layout::edge_channels);
    edge_hits_ = Buffer(device_, film.width * layout::edge_samples, film.height, 1);
  }
  layout::Frame frame = job.setup.frame;
  const layout::Edging how{.camera = frame.camera,
                           .footprint = footprint_of(frame.camera),
                           .hits = edge_hits_,
                           .scale_x = static_cast<float>(width_) / static_cast<float>(film.width),
                           .scale_y = static_cast<float>(height_) / static_cast<float>(film.height),
                           .jitter_x = job.moment.jitter_x,
                           .jitter_y = job.moment.jitter_y,
                           .white = job.white,
                           .channels = film.transparent ? 4 : 3,
                           .has_routes = plan_.detours};
  const Buffer &color = buffers_["color"], &position = buffers_["position"], &normal = buffers_["normal"];
  const Buffer cells = buffers_["spare"].channels(0, 2), marks = edges_.channels(layout::edge_mark, 1);
  run_pass(device_, passes::find_edges, how,
           {color, position, normal, buffers_["ids"], buffers_["emitted"],
            buffers_[plan_.detours ? "route" : "ids"], cells});
  run_pass(device_, passes::mark_edges, how, {cells, marks});

  layout::Realtime now = arguments(job);
  now.columns = film.width * layout::edge_samples;
  now.rows = film.height;
  now.pictures.edge_marks = marks;
  now.pictures.edge_hits = edge_hits_;
  frame.has_media = false;  // These rays carry no light.
  run(job, Stage::Edges, frame, now);
  run_pass(device_, passes::color_edges, how, {color, position, normal, buffers_["ids"], edges_});
  return edges_;
}

void Lighting::show(const Job& job) {
  const auto paint = [&](layout::Shown what, const Buffer& buffer, float scale = 1,
                         const char* where = "normal") {
    run_pass(device_, passes::show_buffer, layout::Showing{what, scale},
             {buffer, buffers_[where], buffers_["color"]});
  };
  switch (job.shown) {
    case Shown::depth: return paint(layout::Shown::depth, buffers_["depth"], job.reach);
    case Shown::ids: return paint(layout::Shown::ids, buffers_["ids"]);
    case Shown::motion: return paint(layout::Shown::motion, buffers_["motion"], 0.05f);
    case Shown::normal: return paint(layout::Shown::normal, buffers_["normal"]);
    case Shown::albedo: return paint(layout::Shown::color, buffers_["albedo"]);
    case Shown::diffuse: return paint(layout::Shown::color, buffers_["diffuse"]);
    case Shown::specular: return paint(layout::Shown::color, buffers_["specular"]);
    // A stage that is off shows as black.
    case Shown::glass:
      return plan_.glass ? paint(layout::Shown::color, buffers_["glass"], 1, "front_normal")
                         : paint(layout::Shown::number, buffers_["depth"], 0);
    case Shown::history:
      return paint(
          layout::Shown::number,
          plan_.denoiser ? diffuse_.history().channels(layout::history_length, 1) : buffers_["depth"],
          plan_.denoiser ? 1 / job.moment.fps : 0);
    default: return;
  }
}

}  // namespace voxlume::render
