#include "io/gltf/cameras_and_lights.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <sstream>

namespace voxlume::io::gltf {
namespace {

Value light_of(const Value& node) { return node.extension("KHR_lights_punctual")["light"]; }

/// A node that holds a camera.
struct Viewpoint {
  Value node, source;
  Camera camera;
  std::vector<std::string> names{};
};

std::optional<Camera> camera_at(const Value& source, const Transform& place, const Bounds& bounds) {
  const Double3 forward = normalize(-place.z);
  Camera camera{.eye = place.origin, .up = normalize(place.y)};
  // A glTF camera has no target, so take the depth of the scene's centre.
  double distance = dot(bounds.center() - place.origin, forward);
  if (!(distance > 0)) distance = 1;
  if (source["type"].text() == "orthographic") {
    camera.projection = Projection::orthographic;
    distance = std::abs(source["orthographic"]["ymag"].number()) / std::tan(radians(camera.fov_degrees) / 2);
  } else {
    const double degrees = source["perspective"]["yfov"].number() / radians(1);
    if (degrees > 0 && degrees < 180) camera.fov_degrees = static_cast<float>(degrees);
  }
  camera.target = place.origin + forward * distance;
  // A node scaled to nothing looks nowhere.
  if (!is_finite(*camera.target) || !is_finite(camera.up) || camera.target == camera.eye) return {};
  return camera;
}

/// Each goes by its camera's name and by its node's, unless another has that name already. One that is left
/// with neither goes by its place in the file.
void add_named(std::vector<Viewpoint> viewpoints, Scene& scene) {
  std::set<std::string_view> taken{""};
  const auto offer = [&](Viewpoint& viewpoint, std::string_view name) {
    if (taken.insert(name).second) viewpoint.names.emplace_back(name);
  };
  for (Viewpoint& viewpoint : viewpoints) offer(viewpoint, viewpoint.source["name"].text());
  for (Viewpoint& viewpoint : viewpoints) offer(viewpoint, viewpoint.node["name"].text());
  for (Viewpoint& viewpoint : viewpoints) {
    if (viewpoint.names.empty()) offer(viewpoint, viewpoint.source.place());
    if (viewpoint.names.empty()) offer(viewpoint, viewpoint.node.place());
    for (const std::string& name : viewpoint.names) scene.cameras.push_back({name, viewpoint.camera});
  }
}

struct Lights {
  double lux_per_unit = 1;
  std::vector<PointLight> points{};
  std::vector<DirectionalLight> directional{};

  void add(const Value& source, const Transform& place) {
    const std::string_view type = source["type"].text();
    if (type != "point" && type != "spot" && type != "directional") source["type"].reject("is unknown");
    const Double3 tint = min({1, 1, 1}, max({}, source["color"].vector({1, 1, 1})));
    const auto strength = Color(tint * std::clamp(source["intensity"].number(1), 0.0, 1e19) / lux_per_unit);
    const Double3 forward = normalize(-place.z);
    // A node scaled to nothing points nowhere.
    if (strength == Color{} || (type != "point" && !is_finite(forward))) return;
    const auto degrees = [&](std::string_view key, double fallback) {
      return static_cast<float>(
          std::clamp(source["spot"][key].number(radians(fallback)) / radians(1), 0.0, 180.0));
    };
    const float outer = degrees("outerConeAngle", 45), inner = std::min(degrees("innerConeAngle", 0), outer);
    if (type == "point") points.push_back({place.origin, strength});
    if (type == "spot") points.push_back({place.origin, strength, forward, inner, outer});
    if (type == "directional") directional.push_back({forward, strength});
  }

  /// What the strongest gives the middle of the scene. A lamp inside it counts as one at its rim.
  [[nodiscard]] double strongest_irradiance(const Bounds& bounds) const {
    double strongest = 0;
    for (const DirectionalLight& light : directional)
      strongest = std::max<double>(strongest, max_component(light.irradiance));
    for (const PointLight& light : points) {
      const double distance = std::max(length(light.position - bounds.center()), length(bounds.size()) / 2);
      strongest = std::max(strongest, max_component(light.intensity) / (distance * distance));
    }
    return strongest;
  }
};

/// Web viewers show a lux as one unit. Blender's exporter has written 683 for each of its own since 3.4.
double lux_per_unit(const Value& asset) {
  constexpr std::string_view blender = "Khronos glTF Blender I/O v";
  const std::string_view generator = asset["generator"].text();
  if (!generator.starts_with(blender)) return 1;
  std::pair version{0, 0};
  char dot = 0;
  std::istringstream(std::string(generator.substr(blender.size()))) >> version.first >> dot >> version.second;
  return version >= std::pair{3, 4} ? 683 : 1;
}

/// glTF leaves exposure to the viewer. Stop down for a light that would burn the picture out, and brighten
/// the sky to match, so that the backdrop looks the same.
void expose_for(double irradiance, Settings& settings) {
  constexpr double brightest_shown = 10, strongest_sky = 1e6;
  if (irradiance <= brightest_shown) return;
  const auto excess = static_cast<float>(std::min(irradiance / brightest_shown, strongest_sky));
  settings.film.exposure_ev = -std::log2(excess);
  settings.environment.sky_strength = excess;
}

}  // namespace

void add_cameras_and_lights(const Document& document, std::span<const PlacedNode> placed, Scene& scene) {
  const auto has_either = [](const PlacedNode& entry) {
    return entry.node["camera"] || light_of(entry.node);
  };
  if (std::ranges::none_of(placed, has_either)) return;
  const Bounds bounds = scene.summary().bounds;

  std::vector<Viewpoint> viewpoints;
  Lights lights{.lux_per_unit = lux_per_unit(document["asset"])};
  for (const auto& [node, places] : placed) {
    if (node["camera"]) {
      const Value source = node["camera"].item_of(document["cameras"]);
      if (const auto camera = camera_at(source, places.front(), bounds))
        viewpoints.push_back({node, source, *camera});
    }
    if (!light_of(node)) continue;
    const Value light = light_of(node).item_of(document["extensions"]["KHR_lights_punctual"]["lights"]);
    for (const Transform& place : places) lights.add(light, place);
  }
  add_named(std::move(viewpoints), scene);
  for (const PointLight& light : lights.points) scene.add(light);
  for (const DirectionalLight& light : lights.directional) scene.add(light);
  expose_for(lights.strongest_irradiance(bounds), scene.settings);
}

}  // namespace voxlume::io::gltf
