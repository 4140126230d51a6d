#include "io/scene_file/lights.hpp"

#include "io/scene_file/members.hpp"

namespace voxlume::io::scene_file {
namespace {

enum class LightKind { point, spot, directional };

PointLight read_point(const Json& json) {
  for (const char* key : {"direction", "target", "inner_angle", "outer_angle"}) {
    if (const Json* member = json.find(key))
      member->refuse(R"(a light with this key needs the "type" "spot")");
  }
  PointLight light{.visible = read_visible(json)};
  read_members(json, light, {"type", "visible"});
  return light;
}

PointLight read_spot(const Json& json) {
  PointLight light{.visible = read_visible(json)};
  read_members(json, light, {"type", "visible", "target"});
  const Json* target = json.find("target");
  if ((target != nullptr) == light.direction.has_value())
    json.refuse(R"(a spot needs either a "direction" or a "target")");
  if (target != nullptr) light.direction = target->vector() - light.position;
  if (!is_finite(normalize(*light.direction))) json.refuse("it points nowhere");
  if (light.inner_degrees > light.outer_degrees)
    json.refuse(R"(its "inner_angle" is above its "outer_angle")");
  return light;
}

DirectionalLight read_directional(const Json& json) {
  DirectionalLight light{.visible = read_visible(json)};
  read_members(json, light, {"type", "visible"});
  if (!is_finite(normalize(light.direction))) json.refuse("it points nowhere");
  return light;
}

}  // namespace

void read_light(const Json& json, Model& model) {
  const Json* name = json.find("type");
  switch (name == nullptr
              ? LightKind::point
              : static_cast<LightKind>(name->choice("light type", {"point", "spot", "directional"}))) {
    case LightKind::point: return model.lights.push_back(read_point(json));
    case LightKind::spot: return model.lights.push_back(read_spot(json));
    case LightKind::directional: return model.directional_lights.push_back(read_directional(json));
  }
}

}  // namespace voxlume::io::scene_file
