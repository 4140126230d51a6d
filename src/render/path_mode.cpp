#include "render/path_mode.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "base/stopwatch.hpp"
#include "render/still_denoiser.hpp"

namespace voxlume::render {
namespace {

/// Short enough for a prompt stop, and for a float to sum without loss.
constexpr int longest_pass = 64;

/// Sampling until clean: the samples before noise is judged, the noise that passes in 8-bit sRGB steps, and
/// the rays that a picture may take for each of its pixels.
constexpr int least_samples = 16;
constexpr double clean_noise = 1.4, builtin_noise = 2.5, oidn_noise = 4;
constexpr double ray_budget = 200;
/// A small picture gets the budget of one this large.
constexpr double least_budget_pixels = 1280 * 720;
constexpr int most_samples = 4096;

struct TileState {
  layout::Tile tile;  ///< `first_sample` counts the samples so far.
  double noise = Bounds::far;
  double rays_per_sample = 0;
};

class PathMode {
 public:
  PathMode(device::Device& device, const layout::Scene& scene, const layout::Frame& view,
           const Settings& settings, const ProgressCallback& progress, Frame& frame, Noise& noise)
      : sampling_(settings.sampling),
        gain_(std::exp2(settings.film.exposure_ev)),
        progress_(progress),
        image_(frame.image),
        alpha_(frame.alpha),
        variance_(noise.variance) {
    image_ = Image(settings.film.width, settings.film.height);
    if (view.transparent) alpha_ = Raster<float>(image_.width, image_.height);
    if (sampling_.denoise == Denoise::builtin) variance_ = Raster<float>(image_.width, image_.height, -1);
    for (const layout::Tile& tile : tiles_of(image_.width, {0, image_.height}, 0)) tiles_.push_back({tile});
    for (std::vector<TileState*> pass = plan(); !pass.empty() && !stopped_; pass = plan()) {
      std::vector<layout::Tile> tiles(pass.size());
      std::ranges::transform(pass, tiles.begin(), &TileState::tile);
      device.render(scene, view,
                    {tiles, [&](std::size_t i) { return !stopped_ || tiles[i].first_sample == 0; },
                     [&](std::size_t i, const layout::TileSums& sums, std::uint64_t rays) {
                       take(*pass[i], sums, rays);
                     }});
    }
    frame.rays = rays_;
    frame.samples_per_pixel = static_cast<double>(samples_) / pixel_count();
    // Sampling until clean evens out the noise, however many samples a few tiles took for that.
    noise.samples = until_clean() ? std::min<double>(frame.samples_per_pixel, 2 * least_samples)
                                  : frame.samples_per_pixel;
  }

 private:
  [[nodiscard]] double pixel_count() const { return static_cast<double>(image_.pixels.size()); }
  [[nodiscard]] bool until_clean() const { return !sampling_.spp && !sampling_.time_limit_seconds; }
  [[nodiscard]] double wanted_noise() const {
    return sampling_.denoise == Denoise::oidn      ? oidn_noise
           : sampling_.denoise == Denoise::builtin ? builtin_noise
                                                   : clean_noise;
  }
  /// So far, with what denoising would add.
  [[nodiscard]] double seconds_needed() const {
    if (variance_.pixels.empty()) return clock_.seconds();
    const double rays = pixel_count() * denoising_rays(static_cast<double>(samples_) / pixel_count());
    return clock_.seconds() * (1 + rays / std::max(static_cast<double>(rays_), 1.0));
  }
  [[nodiscard]] double budget() const { return ray_budget * std::max(pixel_count(), least_budget_pixels); }

  /// Gives the next pass's tiles their sample counts. Passes double, so that each ends on a stratified set.
  std::vector<TileState*> plan() {
    const double threshold = until_clean() ? noise_within_budget() : 0;
    std::vector<TileState*> pass;
    for (TileState& state : tiles_) {
      const int done = state.tile.first_sample;
      int wanted = done == 0 ? 1 : done == 1 ? 3 : std::min(done, longest_pass);
      if (sampling_.spp) wanted = std::min(wanted, *sampling_.spp - done);
      if (sampling_.time_limit_seconds && done > 0) {
        // The last passes are short, so that all tiles end with nearly the same samples.
        const double affordable = done * (*sampling_.time_limit_seconds / seconds_needed() - 1);
        wanted = static_cast<int>(std::min<double>(wanted, std::max(4 * std::floor(affordable / 8), 1.0)));
      }
      if (until_clean() && done >= least_samples && (state.noise <= threshold || done >= most_samples))
        wanted = 0;
      state.tile.sample_count = wanted;
      if (wanted > 0) pass.push_back(&state);
    }
    return pass;
  }

  /// The least noise, down to clean, to which every tile can be brought with the rays that are left.
  double noise_within_budget() {
    if (tiles_.front().tile.first_sample < least_samples) return wanted_noise();
    const auto rays_to_reach = [&](double noise) {
      double rays = 0;
      for (const TileState& state : tiles_) {
        const double done = state.tile.first_sample,
                     needed = std::min<double>(done * std::pow(state.noise / noise, 2), most_samples);
        rays += std::max(needed - done, 0.0) * state.rays_per_sample;
      }
      return rays;
    };
    const auto spent = static_cast<double>(rays_);
    if (spent >= budget()) return Bounds::far;
    double noise = wanted_noise();
    while (spent + rays_to_reach(noise) > budget()) noise *= 1.05;
    expected_rays_ = spent + rays_to_reach(noise);
    return noise;
  }

  void take(TileState& state, const layout::TileSums& sums, std::uint64_t rays) {
    layout::Tile& tile = state.tile;
    state.rays_per_sample = static_cast<double>(rays) / tile.sample_count;
    merge(state, sums);
    tile.first_sample += tile.sample_count;
    rays_ += rays;
    samples_ += static_cast<std::uint64_t>(tile.width) * tile.height * tile.sample_count;
    report();
  }

  /// Folds a pass into the picture's running mean. How far the two differ measures the noise.
  void merge(TileState& state, const layout::TileSums& sums) {
    const layout::Tile& tile = state.tile;
    const auto before = static_cast<float>(tile.first_sample), added = static_cast<float>(tile.sample_count);
    const float per_sample = 1 / added, share = added / (before + added);
    float squares = 0;
    for (int y = 0; y < tile.height; ++y) {
      for (int x = 0; x < tile.width; ++x) {
        const float* sum = sums.rows[y * layout::tile_side + x];
        Color& mean = image_.at(tile.x + x, tile.y + y);
        const Color change = Color{sum[0], sum[1], sum[2]} * per_sample - mean;
        mean = mean + change * share;
        if (!variance_.pixels.empty() && before > 0) {
          float& variance = variance_.at(tile.x + x, tile.y + y);
          const float measured = std::min(luminance(change * change), 1e24f) * share * (1 - share);
          variance =
              variance < 0 ? measured : std::lerp(variance * (1 - share), measured, std::max(share, 0.25f));
        }
        // A screen shows about the square root of radiance, and little change beyond white.
        const float level = std::min(luminance(mean) * gain_, 1e6f),
                    step = std::min(std::abs(luminance(change)) * gain_, 1e6f);
        if (!alpha_.pixels.empty()) {
          float& alpha = alpha_.at(tile.x + x, tile.y + y);
          const float alpha_step = 1 - sum[3] / added - alpha;
          alpha += alpha_step * share;
          squares += alpha_step * alpha_step;
        }
        squares += step * step / (4 * (level + 0.01f) * (1 + level * level));
      }
    }
    if (before == 0) return;
    const double noise =
        255 * std::sqrt(squares / static_cast<float>(tile.width * tile.height) * share * (1 - share));
    // The last estimate, scaled to the samples since, steadies this one.
    const double earlier = state.noise * std::sqrt(1 - share);
    state.noise = before < least_samples ? noise : std::sqrt((noise * noise + earlier * earlier) / 2);
  }

  void report() {
    const double seconds = clock_.seconds();
    double fraction = until_clean() ? static_cast<double>(rays_) / expected_rays_ : 0;
    if (sampling_.spp) fraction = static_cast<double>(samples_) / (pixel_count() * *sampling_.spp);
    if (sampling_.time_limit_seconds) {
      // The first pass always ends, and until then the rays say little of the denoiser's time.
      const double needed = static_cast<double>(samples_) < pixel_count() ? seconds : seconds_needed();
      fraction = std::max(fraction, needed / *sampling_.time_limit_seconds);
      if (needed >= *sampling_.time_limit_seconds) stopped_ = true;
    }
    const std::unique_lock lock(reporting_, std::try_to_lock);
    if (!progress_ || !lock || seconds < next_report_) return;
    next_report_ = seconds + 0.02;
    shown_ = std::clamp(fraction, shown_, 1.0);
    if (!progress_({shown_, seconds})) stopped_ = true;
  }

  const Sampling& sampling_;
  float gain_;
  const ProgressCallback& progress_;
  Image& image_;
  Raster<float>&alpha_, &variance_;
  Stopwatch clock_;
  std::vector<TileState> tiles_;
  std::atomic<std::uint64_t> rays_ = 0, samples_ = 0;
  std::atomic<bool> stopped_ = false;
  double expected_rays_ = ray_budget * least_budget_pixels;
  std::mutex reporting_;
  double next_report_ = 0, shown_ = 0;
};

}  // namespace

std::vector<layout::Tile> tiles_of(int width, Rows rows, int samples) {
  std::vector<layout::Tile> tiles;
  for (int y = rows.top; y < rows.top + rows.count; y += layout::tile_side) {
    for (int x = 0; x < width; x += layout::tile_side)
      tiles.push_back({x, y, std::min(layout::tile_side, width - x),
                       std::min(layout::tile_side, rows.top + rows.count - y), 0, samples});
  }
  return tiles;
}

Noise trace_paths(device::Device& device, const layout::Scene& scene, const layout::Frame& view,
                  const Settings& settings, const ProgressCallback& progress, Frame& frame) {
  Noise noise;
  const PathMode mode(device, scene, view, settings, progress, frame, noise);
  return noise;
}

}  // namespace voxlume::render
