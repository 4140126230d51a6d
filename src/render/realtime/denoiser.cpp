#include "render/realtime/denoiser.hpp"

#include <cmath>

#include "denoise_passes.hpp"

namespace voxlume::render {

void blur(device::Device& device, layout::Blur how, int steps, const Guides& guides, Buffer& signal,
          Buffer& spare) {
  for (int i = 0; i < steps; ++i, how.step *= 2) {
    run_pass(device, passes::blur, how, {signal, guides.position, guides.normal, spare});
    std::swap(signal, spare);
  }
}

void Denoiser::run(const Moment& moment, const layout::Camera& camera, const Surfaces& surfaces,
                   Buffer& signal, Buffer& spare) {
  const layout::Picture size = signal;
  if (!history_) {
    history_ = Buffer(*device_, size.width, size.height, layout::history_channels);
    last_history_ = Buffer(*device_, size.width, size.height, layout::history_channels);
  }
  std::swap(history_, last_history_);

  const bool glass = signal_ == Signal::glass, mirrors = signal_ != Signal::diffuse;
  const float longest = moment.frames_in(moment.lately_relit ? 0.08f
                                         : moment.calm()     ? 4
                                                             : 0.5f),
              recent = moment.frames_in(0.12f);
  // Glass and fog have guides that are only roughly right.
  const layout::Footprint footprint = footprint_of(camera, glass ? 16 : 0.5f);
  // A still history is not moved to follow the jitter, which would blur it.
  const auto nudge = [&](float change) {
    return moment.camera_moved ? change : std::copysign(0.02f, change);
  };
  const layout::Accumulation accumulation{
      .footprint = footprint,
      .longest = longest,
      .recent = std::min(recent, longest),
      .longest_mirrored =
          moment.camera_moved ? std::min(longest, moment.frames_in(glass ? 0.13f : 0.2f)) : longest,
      .nudge_x = nudge(moment.jitter_x - moment.last_jitter_x),
      .nudge_y = nudge(moment.jitter_y - moment.last_jitter_y),
      .camera_moved = moment.camera_moved,
      .drifts = static_cast<bool>(surfaces.drift),
      .mirrors = mirrors};
  run_pass(*device_, passes::accumulate, accumulation,
           {signal, surfaces.now.position, surfaces.now.normal, surfaces.drift ? surfaces.drift : signal,
            surfaces.motion, surfaces.image_motion, surfaces.last.position, surfaces.last.normal,
            last_history_, history_});
  run_pass(*device_, passes::steady, layout::Steadying{recent, moment.calm() ? 0 : 1.25f},
           {history_, history_, signal});
  blur(*device_,
       {.footprint = footprint, .step = 1, .deviations = 4.0f, .glossy = mirrors, .strictness = 12.0f}, 4,
       surfaces.now, signal, spare);
}

}  // namespace voxlume::render
