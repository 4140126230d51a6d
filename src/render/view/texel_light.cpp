#include "render/view/texel_light.hpp"

#include <array>
#include <bit>
#include <ranges>

#include "merge_passes.hpp"
#include "render/convert.hpp"
#include "render/realtime/lighting.hpp"
#include "transfer_passes.hpp"

namespace voxlume::render {
namespace {

/// A name, a stamp, and each texel's light, moments and owner.
constexpr int slot_bytes = 4 * (2 + 9 * layout::page_texels);
/// A texel is one to two times as wide as this share of the picture's height, and at least as a pixel.
constexpr float texel_share = 1.0f / 360;
/// Pixels for each visible page where texels are one to two pixels wide, and the share of the slots that
/// these may fill.
constexpr float page_pixels = 4, visible_share = 0.25f;
/// Of one texel in one frame: what is aimed at, and the bounds.
constexpr int usual_samples = 12, least_samples = 4, most_samples = 64;
constexpr float least_eagerness = 0.125f;
/// Where a sample takes more rays than this, as under water, there are fewer samples, so that frames stay
/// even.
constexpr float usual_rays = 3.5f;
/// A large store is swept in parts of up to so many buckets, one in each frame.
constexpr int most_swept_buckets = 40'000, sweep_row = 1024;
/// A sweep leaves no more in a bucket, so that there is room for what the next frames bring.
constexpr int kept_slots = 9;
constexpr int endless_bounces = 16;

}  // namespace

TexelLight::TexelLight(device::Device& device, const Texels& options)
    : device_(device),
      options_(options),
      buckets_(
          static_cast<int>(std::int64_t{options.memory_mb} * 1'000'000 / slot_bytes / layout::bucket_slots)),
      names_(table(std::int64_t{buckets_} * layout::bucket_slots)),
      stamps_(table(names_.picture().width)),
      light_(device, names_.picture().width * layout::page_texels * 4, 1, 2),
      owners_(table(std::int64_t{names_.picture().width} * layout::page_texels)),
      count_(table(2)) {}

Buffer TexelLight::table(std::int64_t words) const { return {device_, static_cast<int>(words), 1, 1}; }

void TexelLight::doubt(std::span<const Bounds> places, bool relit) {
  places_.assign(places.begin(), places.end());
  doubted_ = true;
  relit_ = relit_ || relit;
}

void TexelLight::prepare(const layout::Camera& camera, int layers, layout::Realtime& now) {
  // Every square of the picture is checked before the next round begins.
  if (++since_epoch_ >= check_period && doubted_) {
    epoch_ = (epoch_ + 1) % (1 << 16);
    if (relit_) relit_epoch_ = epoch_;
    since_epoch_ = 0;
    doubted_ = relit_ = false;
  }
  since_epoch_ = std::min(since_epoch_, 2 * check_period);
  const std::int64_t pixels = std::int64_t{now.columns} * now.rows;
  const float fitting = std::sqrt(static_cast<float>(pixels * layers) /
                                  (page_pixels * visible_share * static_cast<float>(names_.picture().width)));
  texel_pixels_ =
      std::max({1.0f, static_cast<float>(std::min(now.rows, now.columns)) * texel_share, fitting});
  const int tile_bits = static_cast<int>(std::bit_width(static_cast<unsigned>(12 * texel_pixels_)));
  const int tiles_across = (now.columns >> tile_bits) + 1;
  const int pool_words = 8 * tiles_across * (((now.rows + 1) >> tile_bits) + 1);
  if (const layout::Picture old = waiting_;
      old.width != now.columns || old.height != now.rows || old.channels != 4 * layers) {
    seen_ = {device_, now.columns, now.rows, 4};
    waiting_ = {device_, now.columns, now.rows, 4 * layers};
    anchors_ = table(pixels * layers * layout::anchor_words);
    list_ = table(pixels * layers);
    pools_ = table(pool_words);
  }

  layout::View& view = now.view;
  view.store = {names_,
                stamps_,
                light_,
                owners_,
                buckets_,
                std::countr_zero(static_cast<unsigned>(options_.resolution)),
                footprint_of(camera, texel_pixels_),
                epoch_};
  view.requests = {.eagerness = eagerness_,
                   .most_samples = options_.samples,
                   .tile_bits = tile_bits,
                   .tiles_across = tiles_across,
                   // What comes into sight after the round has no turn to wait for.
                   .check_period = since_epoch_ < check_period ? check_period : 1,
                   .anchors = anchors_,
                   .list = list_,
                   .count = count_};
  // The others are left to the checks.
  const Double3 eye = from_layout(camera.eye);
  std::ranges::stable_sort(places_, {}, [&](const Bounds& place) { return length(place.center() - eye); });
  places_.resize(std::min<std::size_t>(places_.size(), layout::most_places));
  for (const Bounds& place : std::exchange(places_, {}))
    view.requests.places[view.requests.place_count++] = to_layout(place);
  view.layers = layers;
  if (view.share < 1) view.color = seen_;
  view.share = 1;
  view.waiting = waiting_;

  if (std::exchange(forgets_, false)) return sweep({view.store, 0, buckets_, 0, 0});
  const int parts = buckets_ / most_swept_buckets + 1;
  const int part = (buckets_ + parts - 1) / parts, first = now.frame % parts * part;
  sweep({view.store, first, std::min(first + part, buckets_), kept_slots, kept_slots});
}

void TexelLight::sweep(const layout::TexelSweep& how) {
  run_pass(device_, passes::sweep_texels, how,
           {{.width = sweep_row, .height = (how.end_bucket - how.first_bucket + sweep_row - 1) / sweep_row}});
  const std::array<std::int32_t, 2> none{};
  device_.upload(count_.picture().words, none.data(), sizeof none);
}

// Which pages found no room depends on the threads, but which buckets are full does not.
bool TexelLight::make_room(const layout::TexelStore& store) {
  std::int32_t lacking = 0;
  device_.download(&lacking, count_.picture().words + 1, sizeof lacking);
  if (lacking == 0) return false;
  sweep({store, 0, buckets_, layout::bucket_slots - 1, 0});
  run_pass(device_, passes::fill_channel, 0.0f, {owners_});
  return true;
}

// Threads list texels in any order, and how a lane rounds depends on what else is in its packet. A device
// with one lane has no need of this.
void TexelLight::sort_list(const layout::TexelMerging& merging, int count) {
  layout::Picture room = samples_;  // Which has none yet.
  room.width = count;
  run_pass(device_, passes::rank_texels, merging, {room});
  std::vector<std::int32_t> ranks(count), texels(count);
  const std::size_t bytes = std::span(texels).size_bytes();
  device_.download(ranks.data(), room.words, bytes);
  device_.download(texels.data(), list_.picture().words, bytes);
  std::ranges::sort(std::views::zip(ranks, texels));
  device_.upload(list_.picture().words, texels.data(), bytes);
}

void TexelLight::trace(const FrameSetup& setup, layout::Realtime now, float effort, Frame& report) {
  const auto budget = static_cast<int>(effort * static_cast<float>(now.columns * now.rows) /
                                       (texel_pixels_ * texel_pixels_ * dearness_)) +
                      1;
  std::int32_t count = 0;
  device_.download(&count, count_.picture().words, sizeof count);
  const float room = static_cast<float>(budget) / usual_samples / static_cast<float>(std::max(count, 1));
  eagerness_ = std::clamp(eagerness_ * std::clamp(room, 0.5f, 4.0f), least_eagerness,
                          static_cast<float>(options_.samples));
  const int samples = std::clamp(budget / std::max(count, 1) / 2 * 2, least_samples, most_samples);
  report.counts = {{"texels", static_cast<std::uint64_t>(count)},
                   {"samples", std::uint64_t{1} * count * samples}};
  if (count == 0) return;

  layout::Picture found{.width = count, .height = samples, .stride = (count + 15) / 16 * 16, .channels = 3};
  found.plane = std::int64_t{found.stride} * samples;
  if (samples_.picture().width < 3 * found.plane ||
      samples_.picture().width / 16 > 3 * std::max<std::int64_t>(found.plane, budget))
    samples_ = table(4 * found.plane);
  found.words = samples_.picture().words;
  const layout::TexelMerging merging{now.view.store,      now.view.requests, now.columns,
                                     now.view.layers - 1, relit_epoch_,      now.white};
  if (device_.bvh_format() != layout::BvhFormat::compressed) sort_list(merging, count);
  now.view.samples = found;
  now.columns = count;
  now.rows = samples;
  now.cache.on = setup.frame.bounces >= endless_bounces;
  const std::uint64_t rays = device_.run(layout::Stage::TexelLighting, setup.scene, setup.frame, now);
  report.rays += rays;
  dearness_ = std::max(
      static_cast<float>(rays) / static_cast<float>(std::int64_t{count} * samples) / usual_rays, 1.0f);

  layout::Picture listed = list_;
  listed.width = count;
  if (epoch_ != 0 || relit_epoch_ != 0) {
    const std::vector<float> zeros(pools_.picture().width);
    device_.upload(pools_.picture().words, zeros.data(), zeros.size() * sizeof(float));
    run_pass(device_, passes::pool_texels, merging, {found, pools_, listed});
  }
  run_pass(device_, passes::merge_texels, merging, {found, pools_, listed});
  run_pass(device_, passes::smooth_texels, merging, {listed});
}

void TexelLight::compose(const layout::Realtime& now, float share, const Buffer& picture) const {
  run_pass(device_, passes::compose_texels, layout::TexelComposition{now.view.store, now.view.layers, share},
           {now.view.color, waiting_, picture});
}

}  // namespace voxlume::render
