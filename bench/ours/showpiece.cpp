#include "ours/showpiece.hpp"

#include <voxlume/files.hpp>

#include "ours/crowd.hpp"
#include "ours/town.hpp"
#include "samples/samples.hpp"

namespace voxlume::bench {
namespace {

Scene textured_sponza(const std::filesystem::path& corpus) {
  Scene scene = load_scene(corpus / "mesh/sponza/sponza.obj");
  scene.settings = {
      .camera = {.eye = Double3{-12, 2.5, -0.4}, .target = Double3{0, 3, -0.4}, .fov_degrees = 60},
      .environment = {.map = std::make_shared<Image>(load_image(corpus / "env/noon_grass_1k.hdr"))},
      .ground = {.mode = GroundMode::off}};
  return scene;
}

}  // namespace

Scene make_showpiece(const std::string& name) {
  if (std::filesystem::is_directory(name + "/mesh")) return textured_sponza(name);
  if (name == "town") return town();
  const auto count_after = [&](std::string_view word) {
    return name.starts_with(word) ? std::stoi(name.substr(word.size())) : 0;
  };
  if (const int lamps = count_after("lamps"); lamps > 0) return crowd(1, lamps);
  if (const int materials = count_after("materials"); materials > 0) return crowd(materials, 2);
  return samples::make(name);
}

}  // namespace voxlume::bench
