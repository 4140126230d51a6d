/// How far real-time light lags behind changes in `cornell`, with the camera still.
#include <voxlume/voxlume.hpp>

#include "ours/converged.hpp"
#include "samples/samples.hpp"

namespace voxlume::bench {
namespace {

/// The occluder's trail is where it has been for so long.
constexpr double trail_seconds = 0.3;

/// Draws the walk's frames, each after `pose` has been given the time until the last, and returns that one.
Image play(Walk& walk, Renderer& renderer, const std::function<void(double)>& pose) {
  renderer.forget();
  const int last = walk.frame_count() - 1;
  for (int step = 0;; ++step) {
    pose((last - step) / double{walk.scene.settings.sampling.fps});
    if (step == last) return renderer.render(walk.scene, walk.settings_at(step)).image;
    renderer.advance(walk.scene, walk.settings_at(step));
  }
}

/// The pixels that the occluder, the scene's last object, has lately left.
std::vector<bool> trail_of(const Walk& walk, const samples::AnimatedScene& cornell) {
  Renderer renderer({.device = DeviceKind::cpu});
  Scene scene = cornell.scene;
  Settings settings = walk.scene.settings;
  settings.film.passes = true;
  settings.sampling = {.spp = 1, .bounces = 0, .denoise = Denoise::off};
  std::vector<bool> trail(static_cast<std::size_t>(settings.film.width) * settings.film.height);
  constexpr int poses = 10;
  for (int ago = poses; ago >= 0; --ago) {
    cornell.update(scene, -trail_seconds * ago / poses);
    const Raster<std::uint32_t> ids = renderer.render(scene, settings).layers.id;
    for (std::size_t i = 0; i < trail.size(); ++i) {
      if (ids.pixels[i] == scene.all<Object>().size()) trail[i] = ago > 0;
    }
  }
  return trail;
}

double percent_off(const Image& image, const Image& converged, const std::vector<bool>& where) {
  double off = 0, whole = 0;
  for (std::size_t i = 0; i < where.size(); ++i) {
    if (!where[i]) continue;
    off += std::abs(luminance(image.pixels[i] - converged.pixels[i]));
    whole += luminance(converged.pixels[i]);
  }
  return 100 * off / whole;
}

/// Until the lower half of the picture, where the lamp itself is not, has a tenth of its light.
double fading_seconds(Walk& walk, Renderer& renderer, const Image& lit) {
  const auto light = [](const Image& image) {
    return std::transform_reduce(image.pixels.begin() + std::ssize(image.pixels) / 2, image.pixels.end(), 0.0,
                                 std::plus{}, luminance);
  };
  for (std::uint32_t i = 0; i < walk.scene.all<Material>().size(); ++i) {
    if (walk.scene.all<Material>()[i].name == "lamp") walk.scene.edit(Id<Material>{i}).emission = {};
  }
  const int count = walk.frame_count();
  for (int step = 0; step < count; ++step) {
    Settings settings = walk.scene.settings;
    settings.sampling.frame = count + step;
    if (light(renderer.render(walk.scene, settings).image) < 0.1 * light(lit))
      return (step + 1) / double{settings.sampling.fps};
  }
  return std::numeric_limits<double>::infinity();
}

void run(const Arguments& arguments) {
  const samples::AnimatedScene cornell = samples::make_animated("cornell");
  Walk walk = make_walk("cornell");
  const Settings settings = walk.scene.settings;
  walk.scene = cornell.scene;
  walk.scene.settings = settings;
  walk.stand_still();
  for (const std::string& argument : arguments) {
    const auto equals = argument.find('=');
    set_parameter(walk.scene.settings, argument.substr(0, equals), argument.substr(equals + 1));
  }
  Renderer renderer({.device = DeviceKind::cpu});
  const Converged converged = Converged::of(walk, renderer);

  // The motion ends in the pose of frame 0, so one converged picture judges both.
  const Image moving = play(walk, renderer, [&](double left) { cornell.update(walk.scene, -left); });
  const Image held = play(walk, renderer, [](double) {});
  const std::vector<bool> trail = trail_of(walk, cornell);
  report("trail", percent_off(moving, converged.clean, trail), "% off behind the occluder");
  report("trail.held", percent_off(held, converged.clean, trail), "% off there when nothing moves");
  report("error", mean(converged.errors(moving)), "relative MSE");
  report("error.held", mean(converged.errors(held)), "relative MSE when nothing moves");
  report("fade", fading_seconds(walk, renderer, held), "s until a lamp switched off has faded by 90%");
}

}  // namespace
}  // namespace voxlume::bench

int main(int argc, char** argv) {
  return voxlume::bench::run_program(argc, argv, 0, "[SETTING=VALUE...]", voxlume::bench::run);
}
