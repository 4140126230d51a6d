#include "render/bvh/bvh_mode.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/stopwatch.hpp"
#include "render/bvh/heat_map.hpp"
#include "render/camera.hpp"
#include "render/thumbnail.hpp"

namespace voxlume::render {
namespace {

/// Plain boxes need little. The samples are for when neither a count nor a time is asked for.
constexpr int usual_samples = 8, daylight_bounces = 2;

bool is_inside(const Still& still) {
  const Bounds& box = still.built.bounds();
  return min(max(*still.camera.eye, box.lower), box.upper) == *still.camera.eye;
}

/// Light would leak through the gaps between boxes, so it is the real scene that is asked.
bool sees_no_light(const Still& still) {
  Settings settings = still.settings;
  settings.sampling.bounces = Sampling{}.bounces;
  return std::ranges::all_of(thumbnail(still.built, settings, still.camera, 32).pixels,
                             [](Color pixel) { return pixel == Color{}; });
}

Settings settings_for(Settings settings, bool self_lit) {
  Sampling& sampling = settings.sampling;
  sampling.mode = Mode::path;
  sampling.bounces = std::min(sampling.bounces, self_lit ? 0 : daylight_bounces);
  sampling.mipmaps = Mipmaps::on;
  if (!sampling.spp && !sampling.time_limit_seconds) sampling.spp = usual_samples;
  if (sampling.denoise == Denoise::automatic) sampling.denoise = self_lit ? Denoise::off : Denoise::builtin;
  if (self_lit) settings.ground.mode = GroundMode::off;
  settings.fog = {};
  return settings;
}

}  // namespace

void BvhMode::draw(const Still& still, const ProgressCallback& progress, Frame& frame) {
  if (still.settings.bvh.heat) return draw_heat_map(still, frame);
  find_boxes(still, frame);

  // Among boxes little of the sky would arrive, and a constant environment is flat or, more often, black.
  const Environment& environment = still.settings.environment;
  const bool inside = is_inside(still), self_lit = inside || (environment.radiance && !environment.map);
  SolidsLook look{still.settings.bvh.shrink, self_lit};
  if (inside) look.outlined = boxes_near(level_->boxes, *still.camera.eye);
  build_solids(still, std::move(look), frame);

  const Settings settings = settings_for(still.settings, self_lit);
  draw_still({solids_, *built_, settings,
              moved(still.camera, built_->to_render() * still.built.to_render().inverse()), still.passes,
              settings.sampling.denoise == Denoise::oidn ? still.oidn : nullptr},
             progress, frame);

  // A scene's exposure is for its own light.
  float gain = self_lit ? std::exp2(-settings.film.exposure_ev) : 1;
  if (inside && sees_no_light(still)) {
    gain = 0;
    frame.warnings.emplace_back("no light reaches the camera, so the boxes are dark");
  }
  for (Color& pixel : frame.image.pixels) pixel = pixel * gain;
}

void BvhMode::find_boxes(const Still& still, Frame& frame) {
  const Stopwatch clock;
  const std::pair source{still.scene.revision(), still.built.to_render()};
  if (!tree_ || source != tree_source_) {
    level_.reset();
    tree_.emplace(still.scene, still.built);
    tree_source_ = source;
  }
  const std::optional<int> asked = still.settings.bvh.level;
  if (!level_ || asked != asked_level_) {
    built_.reset();
    level_ = tree_->level(asked);
    asked_level_ = asked;
  }
  if (level_->cut_short) {
    frame.warnings.push_back(fmt::format("level {} is drawn, because the next has more than {} boxes",
                                         level_->depth, SceneTree::most_boxes));
  }
  frame.counts = {{"level", static_cast<std::uint64_t>(level_->depth)},
                  {"boxes", level_->boxes.size()},
                  {"nodes", tree_->nodes()},
                  {"leaves", tree_->leaves()}};
  frame.passes.push_back({"tree", clock.milliseconds()});
}

void BvhMode::build_solids(const Still& still, SolidsLook look, Frame& frame) {
  const Stopwatch clock;
  if (!device_) device_ = target_.open();
  if (!built_ || look != look_) {
    built_.reset();
    solids_ = make_solids(level_->boxes, look, still.built.to_render().inverse());
    look_ = std::move(look);
    built_.emplace(solids_, still.scene.up_axis(still.settings), *device_);
  }
  frame.passes.push_back({"boxes", clock.milliseconds()});
}

}  // namespace voxlume::render
