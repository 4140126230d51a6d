/// Our time to a given error on a scene with real materials and lights, on every core. Given a folder, it
/// leaves the scene there for the peers, with the mean of its pictures.
#include <voxlume/voxlume.hpp>

#include "ours/scene_export.hpp"
#include "ours/showpiece.hpp"
#include "ours/takes.hpp"

namespace voxlume::bench {
namespace {

Takes render_takes(Renderer& renderer, const Scene& scene) {
  Settings settings = scene.settings;
  settings.sampling.spp = 1;
  renderer.render(scene, settings);  // Builds the scene.
  settings.sampling.spp = judged_spp;
  Takes takes;
  takes.seconds = best_seconds(take_count, wall_seconds, [&] {
    ++settings.sampling.seed;
    takes.pictures.push_back(renderer.render(scene, settings).image);
  });
  return takes;
}

void run(const Arguments& arguments) {
  Renderer renderer(arguments[0] == "cuda" ? DeviceOptions{.device = DeviceKind::cuda}
                                           : DeviceOptions{.isa = arguments[0]});
  Scene scene = make_showpiece(arguments[1]);
  scene.settings.film = {.width = take_width, .height = take_height, .filter = Filter::box};
  scene.settings.sampling = {.bounces = 12, .denoise = Denoise::off};
  Path folder;
  for (const std::string& argument : std::span(arguments).subspan(2)) {
    if (const auto equals = argument.find('='); equals != std::string::npos) {
      set_parameter(scene.settings, argument.substr(0, equals), argument.substr(equals + 1));
    } else {
      folder = argument;
    }
  }

  const Takes takes = render_takes(renderer, scene);
  report_takes(takes);
  if (folder.empty()) return;
  export_scene(scene, folder);
  save_image(takes.pooled(), folder / "mean.exr");
}

}  // namespace
}  // namespace voxlume::bench

int main(int argc, char** argv) {
  return voxlume::bench::run_program(
      argc, argv, 2, "ISA material|room|town|lampsN|materialsN|CORPUS [SETTING=VALUE...] [FOLDER]",
      voxlume::bench::run);
}
