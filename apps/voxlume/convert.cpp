#include <fmt/format.h>

#include <array>

#include "commands.hpp"
#include "console.hpp"
#include "errors.hpp"
#include "open_scene.hpp"
#include "outputs.hpp"
#include "scene_options.hpp"

namespace voxlume::app {

int run_convert(const ConvertOptions& options) {
  const std::string& name = options.scene;
  const samples::Options built_in = chosen_options(options.assignments);
  Outputs outputs;
  outputs.add(options.output);
  if (!is_built_in(name)) outputs.protect(std::array{std::filesystem::path(name)});
  outputs.protect(std::array{built_in.world_save});
  const NamedFiles files(options.assignments);
  outputs.protect(files.paths());

  samples::AnimatedScene opened = open_scene(name, options.load, built_in);
  Scene& scene = opened.scene;
  outputs.protect(scene.sources);
  Console console(options.quiet);
  console.warn(name, scene.warnings);
  assign(options.assignments, scene);
  files.give_to(scene.settings);
  if (opened.follow && scene.settings.camera.eye) opened.follow(scene, *scene.settings.camera.eye);
  if (!is_scene_file(name) && !has_geometry(scene))
    fail("{}: there is nothing to convert: it has no triangles or voxels", name);

  if (options.voxels.resolution || options.voxels.solid || extension_of(options.output) == ".vox") {
    try {
      scene = voxelize(scene, options.voxels);
    } catch (const Error& error) {
      fail("{}: {}", name, error.what());
    }
    if (!has_geometry(scene)) fail("{}: there is nothing to make voxels of", name);
  }
  console.warn(options.output, save_scene(scene, options.output));
  const SceneSummary summary = scene.summary();
  std::vector<std::string> contents;
  for (const auto& [count, noun] :
       {std::pair{summary.voxels, "voxel"}, {summary.triangles, "triangle"}, {summary.spheres, "sphere"}}) {
    if (count > 0) contents.push_back(fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s"));
  }
  if (contents.empty()) contents.emplace_back("nothing to draw");
  console.note(fmt::format("wrote {} ({})", options.output, fmt::join(contents, ", ")));
  return exit_done;
}

}  // namespace voxlume::app
