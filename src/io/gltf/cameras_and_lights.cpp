#include "io/gltf/cameras_and_lights.hpp"

#include <algorithm>
#include <array>

namespace voxlume::io::gltf {
namespace {

Value light_of(const Value& node) { return node.extension("KHR_lights_punctual")["light"]; }

void add_camera(const Value& source, const Value& node, const Transform& place, const Bounds& bounds,
                Scene& scene) {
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
  if (!is_finite(*camera.target) || !is_finite(camera.up) || camera.target == camera.eye) return;
  std::string name(source["name"].text());
  if (name.empty()) name = node["name"].text();
  scene.cameras.push_back({name.empty() ? source.place() : name, camera});
}

/// In the file's candelas and lux.
struct Lights {
  std::vector<PointLight> points;
  std::vector<DirectionalLight> directional;

  void add(const Value& source, const Transform& place) {
    const std::string_view type = source["type"].text();
    if (type != "point" && type != "spot" && type != "directional") source["type"].reject("is unknown");
    const Double3 tint = min({1, 1, 1}, max({}, source["color"].vector({1, 1, 1})));
    const auto strength = Color(tint * std::clamp(source["intensity"].number(1), 0.0, 1e19));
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
  [[nodiscard]] double strongest_lux(const Bounds& bounds) const {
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

/// The lux in one unit of irradiance. glTF leaves exposure to the viewer, so files are made for one of three:
/// a web viewer's, Blender's lumens per watt, and real daylight's. Take the one that brings the strongest
/// light nearest to our sun. Within each, light stays in proportion from one file to the next.
float lux_per_unit(double strongest_lux) {
  constexpr float sun_irradiance = 3;
  constexpr std::array<float, 3> units{1, 683, 30'000};
  if (strongest_lux <= sun_irradiance) return 1;
  return std::ranges::min(
      units, {}, [&](float unit) { return std::abs(std::log(strongest_lux / (unit * sun_irradiance))); });
}

}  // namespace

void add_cameras_and_lights(const Document& document, std::span<const PlacedNode> placed, Scene& scene) {
  const auto has_either = [](const PlacedNode& entry) {
    return entry.node["camera"] || light_of(entry.node);
  };
  if (std::ranges::none_of(placed, has_either)) return;
  const Bounds bounds = scene.summary().bounds;

  Lights lights;
  for (const auto& [node, places] : placed) {
    if (node["camera"])
      add_camera(node["camera"].item_of(document["cameras"]), node, places.front(), bounds, scene);
    if (!light_of(node)) continue;
    const Value light = light_of(node).item_of(document["extensions"]["KHR_lights_punctual"]["lights"]);
    for (const Transform& place : places) lights.add(light, place);
  }
  const float unit = lux_per_unit(lights.strongest_lux(bounds));
  for (PointLight light : lights.points) {
    light.intensity = light.intensity / unit;
    scene.add(light);
  }
  for (const DirectionalLight& light : lights.directional)
    scene.add(DirectionalLight{light.direction, light.irradiance / unit});
}

}  // namespace voxlume::io::gltf
