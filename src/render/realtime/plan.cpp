#include "render/realtime/plan.hpp"

#include <algorithm>

namespace voxlume::render {
namespace {

bool is_on(Switch asked, bool pays) { return asked == Switch::automatic ? pays : asked == Switch::on; }

}  // namespace

Plan::Plan(const DeviceScene& built, const FrameSetup& setup, const Settings& settings) {
  const Realtime& asked = settings.realtime;
  const layout::Frame& frame = setup.frame;
  const bool has_glass = built.glass().any || frame.has_media;
  layered = built.materials().any_layered();
  detours = built.materials().any_mirror() || has_glass;
  unbiased = settings.sampling.denoise == Denoise::off;

  const bool has_lights =
      setup.scene.lamps.count > 0 || frame.sky.sun_chance + frame.sky.map_chance + frame.sky.beam_chance > 0;
  // Behind the denoiser, reuse seldom lowers the error at equal time (docs/performance.md).
  restir_di = has_lights && is_on(asked.restir_di, false);
  // Its samples travel in straight lines through clear air.
  restir_gi = !frame.fog_light && is_on(asked.restir_gi, false);
  cache = is_on(asked.cache, !unbiased && frame.bounces > 1) || asked.show == Shown::cache;
  glass = has_glass && asked.glass;
  denoiser = asked.denoiser && !unbiased;
  // Among many triangles a bounce is half of a frame's time, and the denoiser hardly misses a few.
  thins_bounces = denoiser && !restir_gi && !setup.scene.tiny && setup.scene.root != layout::link_none;
}

}  // namespace voxlume::render
