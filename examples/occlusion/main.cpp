/// A pass of one's own, which adds ambient occlusion. Usage: occlusion OUTPUT [PARAMETER=VALUE...]
#include <cstdio>
#include <string>

#include <voxlume/voxlume.hpp>

#include "occlusion.hpp"
#include "occlusion_passes.hpp"

using namespace voxlume;

int main(int argc, char** argv) try {
  VoxelGrid columns;
  for (int x = 0; x < 12; ++x) {
    for (int z = 0; z < 12; ++z)
      columns.fill({x, 0, z}, {x + 1, 1 + (x * x + 3 * z) % 5, z + 1},
                   [](Int3) { return Voxel::color(230, 220, 200); });
  }
  Scene scene;
  scene.add(Object{scene.add(columns)});
  scene.settings.sampling.mode = Mode::realtime;
  for (int i = 2; i < argc; ++i) {
    const std::string setting = argv[i];
    set_parameter(scene.settings, setting.substr(0, setting.find('=')),
                  setting.substr(setting.find('=') + 1));
  }

  Renderer renderer;
  renderer.passes().push_back({.code = &passes::occlude,
                               .after = PassPoint::glass,
                               .reads = {"position", "normal"},
                               .writes = {"color"},
                               .parameters = Occlusion{.radius = 1.5f, .strength = 4}});
  save_image(renderer.develop(renderer.render(scene), scene.settings.film),
             argc > 1 ? argv[1] : "occlusion.png");
} catch (const Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
