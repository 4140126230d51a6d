#include "render/thumbnail.hpp"

#include <algorithm>

#include "render/frame_setup.hpp"
#include "render/path_mode.hpp"

namespace voxlume::render {

Image thumbnail(const DeviceScene& built, Settings settings, const Camera& camera, int side, Lights lights) {
  const double scale = side / std::sqrt(static_cast<double>(settings.film.width) * settings.film.height);
  const auto scaled = [&](int length) { return std::clamp(static_cast<int>(length * scale), 2, 4 * side); };
  settings.film = {
      .width = scaled(settings.film.width), .height = scaled(settings.film.height), .filter = Filter::box};
  settings.sampling = {.spp = 4,
                       .bounces = settings.sampling.bounces,
                       .denoise = Denoise::off,
                       .lamps = settings.sampling.lamps};
  FrameSetup setup(built, settings, camera);
  if (lights == Lights::ambient) {
    setup.scene.lamps = {};
    setup.frame.sky.beam_chance = 0;
  }
  Frame frame;
  trace_paths(built.device(), setup.scene, setup.frame, settings, {}, frame);
  return std::move(frame.image);
}

}  // namespace voxlume::render
