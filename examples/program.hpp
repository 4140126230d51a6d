#pragma once

#include <cstdio>
#include <string>

#include <voxlume/voxlume.hpp>

/// Renders the scene that `make` returns, for the arguments OUTPUT [PARAMETER=VALUE...].
inline int run_example(voxlume::Scene (*make)(), const char* usual_output, int argc, char** argv) try {
  voxlume::Scene scene = make();
  for (int i = 2; i < argc; ++i) {
    const std::string setting = argv[i];
    set_parameter(scene.settings, setting.substr(0, setting.find('=')),
                  setting.substr(setting.find('=') + 1));
  }
  voxlume::Renderer renderer;
  save_image(renderer.develop(renderer.render(scene).image, scene.settings.film),
             argc > 1 ? argv[1] : usual_output);
  return 0;
} catch (const voxlume::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
