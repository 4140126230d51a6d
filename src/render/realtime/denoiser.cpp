#include "render/realtime/denoiser.hpp"

#include <cmath>

#include "denoise_passes.hpp"
#include "render/realtime/tune.hpp"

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

  const bool calm = !moment.camera_moved && !moment.lately_changed;
  const float longest = moment.frames_in(moment.lately_relit ? 0.08f
                                         : calm              ? 4
                                                             : tune("longest", 0.5f)),
              recent = moment.frames_in(tune("recent", 0.12f));
  // Glass and fog have guides that are only roughly right.
  const layout::Footprint footprint =
      footprint_of(camera, signal_ == Signal::glass ? 16 : tune("foot", 0.7f));
  const auto nudge = [](float change) { return std::copysign(0.02f, change); };
  const layout::Accumulation accumulation{
      .footprint = footprint,
      .longest = longest,
      .recent = std::min(recent, longest),
      .longest_mirrored =
          moment.camera_moved ? std::min(longest, moment.frames_in(tune("mirrored", 0.3f))) : longest,
      .nudge_x = nudge(moment.jitter_x - moment.last_jitter_x),
      .nudge_y = nudge(moment.jitter_y - moment.last_jitter_y),
      .alike = tune("alike", 0.9f),
      .enough = moment.camera_moved ? tune("enough", 0.25f) : 0,
      .partial = moment.camera_moved ? tune("partial", 0.7f) : 0,
      .shortest = tune("shortest", 3),
      .drifts = static_cast<bool>(surfaces.drift),
      .mirrors = signal_ == Signal::specular};
  run_pass(*device_, passes::accumulate, accumulation,
           {signal, surfaces.now.position, surfaces.now.normal, surfaces.drift ? surfaces.drift : signal,
            surfaces.motion, accumulation.mirrors ? surfaces.image_motion : surfaces.motion,
            surfaces.last.position, surfaces.last.normal, last_history_, history_});

  // Diffuse light does not lag unless the scene changes.
  const bool may_lag =
      moment.lately_changed || (moment.camera_moved && (signal_ != Signal::diffuse || tune("lag", 1) > 0));
  run_pass(*device_, passes::steady,
           layout::Steadying{tune("young", 10), recent, may_lag ? tune("clamp", 1.5f) : 0},
           {history_, history_, signal});
  blur(*device_, {footprint, 1, tune("phi", 3), signal_ != Signal::diffuse, tune("strict", 8)},
       static_cast<int>(tune("steps", 4)), surfaces.now, signal, spare);
}

}  // namespace voxlume::render
