#include "render/still_denoiser.hpp"

#include <algorithm>
#include <cmath>

#include "base/stopwatch.hpp"
#include "layout/still.hpp"
#include "render/layers.hpp"
#include "render/passes/transfer.hpp"
#include "render/realtime/denoiser.hpp"
#include "still_passes.hpp"
#include "transfer_passes.hpp"

namespace voxlume::render {
namespace {

/// A huge picture goes in bands. Each has a margin of rows that is wider than all the passes reach.
constexpr int band_pixels = 1 << 20, least_band_rows = 256, margin = 32;
constexpr int albedo_steps = 2, light_steps = 4;
constexpr int most_normal_samples = 4;

/// All the picture's at first, so that dividing by the guide takes out the noise of edges too.
int guide_samples(double samples) {
  return static_cast<int>(std::lround(std::min(samples, std::clamp(samples / 2, 16.0, 64.0))));
}

class BandDenoiser {
 public:
  BandDenoiser(device::Device& device, const FrameSetup& setup, const Noise& noise, const Frame& frame,
               Rows rows)
      : device_(device),
        transfer_(device),
        setup_(setup),
        frame_(frame),
        rows_(rows),
        samples_(std::max(static_cast<float>(noise.samples), 1.0f)),
        picture_(uploaded(&frame.image.at(0, rows.top), &noise.variance.at(0, rows.top))),
        guides_{buffer(3), buffer(3)},
        signal_(buffer(4)) {
    setup_.frame.bounces = 0;  // Which leaves the light of emitters and of the background.
  }

  /// The clean colour of its rows.
  Image run() {
    make_guides();
    const layout::Frame& view = setup_.frame;
    run_pass(device_, passes::demodulate, std::byte{}, {picture_, glow_, albedo_, spare_});
    // Samples that keep to the limit on indirect light seldom make more noise than this.
    run_pass(device_, passes::pool_variance, 0.3f * view.indirect_limit / std::sqrt(samples_),
             {spare_, guides_.normal, albedo_, signal_});
    // The depth is that of one ray, which says little at an edge and less through a lens.
    const layout::Footprint footprint = footprint_of(view.camera, view.camera.has_lens ? 32 : 8);
    // Stratified samples gain on their measured variance, most of all over a wide area.
    const float narrowing = std::min(std::pow(8 / samples_, 0.07f), 1.0f);
    float deviations = 3.6f;
    for (int i = 0; i < light_steps; ++i) {
      deviations *= narrowing;
      blur(device_, {.footprint = footprint, .step = 1 << i, .deviations = deviations}, 1, guides_, signal_,
           spare_);
    }
    run_pass(device_, passes::remodulate, std::byte{}, {picture_, glow_, albedo_, signal_});
    run_pass(device_, passes::restrain, 0.012f * std::max(std::log2(samples_ / 32), 0.0f),
             {picture_, signal_, spare_});
    Image clean(frame_.image.width, rows_.count);
    transfer_.download(spare_.channels(0, 3), clean.pixels.data());
    return clean;
  }

  double guide_milliseconds = 0;

 private:
  void make_guides() {
    const layout::Frame& view = setup_.frame;
    const int samples = guide_samples(frame_.samples_per_pixel),
              normal_samples = std::min(samples, most_normal_samples);
    const Guide albedo = traced(layout::Pass::albedo, samples);
    spare_ = uploaded(albedo.color.pixels.data(), albedo.variance.pixels.data());
    // Half-covered and blended surfaces leave noise in the albedo. It is filtered as if it lay in one plane.
    albedo_ = buffer(4);
    run_pass(device_, passes::fill_channel, 1.0f, {guides_.normal.channels(1, 1)});
    run_pass(device_, passes::pool_variance, 1.0f, {spare_, guides_.normal, guides_.normal, albedo_});
    blur(device_,
         {.footprint = {.width = 1},
          .step = 1,
          .deviations = 3 * static_cast<float>(samples / frame_.samples_per_pixel)},
         albedo_steps, guides_, albedo_, spare_);

    glow_ = uploaded(traced(layout::Pass::light, samples).color.pixels.data(),
                     view.transparent ? &frame_.alpha.at(0, rows_.top) : nullptr);
    transfer_.upload(traced(layout::Pass::center, 1).color.pixels.data(), nullptr, spare_);
    transfer_.upload(traced(layout::Pass::normal, normal_samples).color.pixels.data(),
                     albedo.clear.pixels.data(), signal_);
    run_pass(device_, passes::finish_guides,
             layout::Splitting{.camera = view.camera,
                               .fog = view.fog,
                               .top = static_cast<float>(rows_.top),
                               .normal_samples = static_cast<float>(normal_samples),
                               .transparent = view.transparent,
                               .submerged = view.has_media && view.camera_media[0] != 0},
             {spare_, signal_, glow_, albedo_, guides_.normal, guides_.position});
  }

  Guide traced(layout::Pass pass, int samples) {
    const Stopwatch clock;
    Guide guide = trace_guide(device_, setup_, pass, frame_.image.width, rows_, samples);
    guide_milliseconds += clock.milliseconds();
    return guide;
  }

  [[nodiscard]] Buffer buffer(int channels) const {
    return {device_, frame_.image.width, rows_.count, channels};
  }

  Buffer uploaded(const Color* colors, const float* fourth) {
    Buffer result = buffer(4);
    transfer_.upload(colors, fourth, result);
    return result;
  }

  device::Device& device_;
  Transfer transfer_;
  FrameSetup setup_;
  const Frame& frame_;
  Rows rows_;
  float samples_;
  Buffer picture_;
  Guides guides_;
  Buffer signal_, spare_, albedo_, glow_;
};

}  // namespace

void denoise_still(device::Device& device, const FrameSetup& setup, const Noise& noise, Frame& frame) {
  const Stopwatch clock;
  double guide_milliseconds = 0;
  Image& image = frame.image;
  const int rows =
      std::max(band_pixels / image.width / layout::tile_side * layout::tile_side, least_band_rows);
  // A band's last rows wait until the next has read them with their noise.
  Image waiting;
  for (int top = 0; top < image.height; top += rows) {
    const int from = std::max(top - margin, 0), end = std::min(top + rows, image.height);
    BandDenoiser band(device, setup, noise, frame, {from, std::min(end + margin, image.height) - from});
    const Image clean = band.run();
    guide_milliseconds += band.guide_milliseconds;
    if (top > 0) std::ranges::copy(waiting.pixels, &image.at(0, top - rows));
    waiting = Image(image.width, end - top);
    std::copy_n(&clean.at(0, top - from), waiting.pixels.size(), waiting.pixels.begin());
  }
  std::ranges::copy(waiting.pixels, &image.at(0, image.height - waiting.height));
  frame.passes.push_back({"guides", guide_milliseconds});
  frame.passes.push_back({"denoise", clock.milliseconds() - guide_milliseconds});
}

double denoising_rays(double samples_per_pixel) { return 5 + 0.6 * guide_samples(samples_per_pixel); }

}  // namespace voxlume::render
