#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "commands.hpp"
#include "console.hpp"
#include "errors.hpp"
#include "json_text.hpp"
#include "open_scene.hpp"

namespace voxlume::app {
namespace {

struct Report {
  std::array<std::pair<const char*, std::uint64_t>, 7> counts;
  Bounds bounds;
};

Report report_on(const Scene& scene) {
  const SceneSummary summary = scene.summary();
  return {{{{"voxels", summary.voxels},
            {"triangles", summary.triangles},
            {"spheres", summary.spheres},
            {"objects", scene.all<Object>().size()},
            {"materials", scene.all<Material>().size()},
            {"textures", scene.all<Bitmap>().size()},
            {"lights", scene.all<PointLight>().size() + scene.all<DirectionalLight>().size()}}},
          summary.bounds.empty() ? Bounds{{0, 0, 0}, {0, 0, 0}} : summary.bounds};
}

/// Adding zero turns -0 into 0.
std::string coordinates(Double3 p) {
  return fmt::format("[{:.12g}, {:.12g}, {:.12g}]", p.x + 0.0, p.y + 0.0, p.z + 0.0);
}

std::vector<std::string> camera_names(const Scene& scene) {
  std::vector<std::string> names(scene.cameras.size());
  std::ranges::transform(scene.cameras, names.begin(), &NamedCamera::name);
  return names;
}

std::string json_list(std::vector<std::string> items) {
  for (std::string& item : items) item = json_string(item);
  return fmt::format("[{}]", fmt::join(items, ", "));
}

void print_json(const std::string& name, const Scene& scene) {
  const auto [counts, bounds] = report_on(scene);
  fmt::print("{{\n  \"scene\": {},\n", json_string(name));
  for (const auto& [noun, count] : counts) fmt::print("  \"{}\": {},\n", noun, count);
  fmt::print("  \"bounds\": {{\"min\": {}, \"max\": {}}},\n", coordinates(bounds.lower),
             coordinates(bounds.upper));
  fmt::print("  \"cameras\": {},\n", json_list(camera_names(scene)));
  fmt::print("  \"variants\": {},\n", json_list(scene.variants));
  fmt::print("  \"warnings\": {}\n}}\n", json_list(scene.warnings));
}

void print_text(const std::string& name, const Scene& scene) {
  const auto [counts, bounds] = report_on(scene);
  fmt::print("{}\n", printable(name));
  for (const auto& [noun, count] : counts) fmt::print("  {:<10} {}\n", noun, count);
  fmt::print("  {:<10} {} to {}\n", "bounds", coordinates(bounds.lower), coordinates(bounds.upper));
  for (const std::string& camera : camera_names(scene))
    fmt::print("  {:<10} {}\n", "camera", printable(camera));
  for (const std::string& variant : scene.variants)
    fmt::print("  {:<10} {}\n", "variant", printable(variant));
}

}  // namespace

int run_info(const std::string& name, const samples::Options& options, bool as_json) {
  auto [scene, update, follow] = open_scene(name, {}, options);
  if (follow) follow(scene, scene.settings.camera.eye.value_or(Double3{}));
  Console console;
  console.warn(name, scene.warnings);
  if (!has_geometry(scene)) console.note(fmt::format("{}: there is nothing to draw", name));
  (as_json ? print_json : print_text)(name, scene);
  return exit_done;
}

}  // namespace voxlume::app
