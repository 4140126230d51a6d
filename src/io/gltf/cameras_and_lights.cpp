#include "io/gltf/cameras_and_lights.hpp"

#include <algorithm>

namespace voxlume::io::gltf {
namespace {

constexpr double lumens_per_watt = 683, sun_irradiance = 3;

Value light_of(const Value& node) { return node.extension("KHR_lights_punctual")["light"]; }

void add_camera(const Value& source, const Transform& place, const Bounds& bounds, Scene& scene) {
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
  scene.cameras.push_back({std::string(source["name"].text(source.place())), camera});
}

/// Files follow two conventions. Web viewers take a candela as one unit, beside a sun of about 3; Blender
/// writes true candelas, 683 times larger. Take the one that brings the strongest lamp nearer to our sun.
float intensity_scale(std::span<const PointLight> lights, const Bounds& bounds) {
  double strongest = 0;
  for (const PointLight& light : lights) {
    const double distance = std::max(length(light.position - bounds.center()), length(bounds.size()) / 2);
    strongest = std::max(strongest, max_component(light.intensity) / (distance * distance));
  }
  return strongest > sun_irradiance * std::sqrt(lumens_per_watt) ? 1 / lumens_per_watt : 1;
}

}  // namespace

void add_cameras_and_lights(const Document& document, std::span<const PlacedNode> placed, Scene& scene) {
  const auto has_either = [](const PlacedNode& entry) {
    return entry.node["camera"] || light_of(entry.node);
  };
  if (std::ranges::none_of(placed, has_either)) return;
  const Bounds bounds = scene.summary().bounds;

  std::vector<PointLight> lights;
  bool other_kinds = false;
  for (const auto& [node, places] : placed) {
    if (node["camera"])
      add_camera(node["camera"].item_of(document["cameras"]), places.front(), bounds, scene);
    if (!light_of(node)) continue;
    const Value light = light_of(node).item_of(document["extensions"]["KHR_lights_punctual"]["lights"]);
    if (light["type"].text() != "point") {
      other_kinds = true;
      continue;
    }
    const auto intensity = Color(max({}, light["color"].vector({1, 1, 1}) * light["intensity"].number(1)));
    if (intensity == Color{}) continue;
    for (const Transform& place : places) lights.push_back({place.origin, intensity});
  }
  const float scale = intensity_scale(lights, bounds);
  for (const PointLight& light : lights) scene.add(PointLight{light.position, light.intensity * scale});
  if (other_kinds) scene.warnings.emplace_back("spot and directional lights are left out");
}

}  // namespace voxlume::io::gltf
