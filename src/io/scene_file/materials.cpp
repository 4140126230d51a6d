#include "io/scene_file/materials.hpp"

#include <array>

#include "io/scene_file/members.hpp"

namespace voxlume::io::scene_file {
namespace {

constexpr std::array texture_slots{
    std::pair{"color_texture", &Material::color_texture},
    std::pair{"emission_texture", &Material::emission_texture},
    std::pair{"roughness_metallic_texture", &Material::roughness_metallic_texture},
};

/// Files rely on these values, so they are part of the format.
Material read_preset(const Json& type) {
  static const std::array<Material, 5> presets{{
      {.name = "diffuse"},
      {.name = "metal", .color = {0.9f, 0.9f, 0.9f}, .metallic = 1},
      {.name = "plastic", .specular = 1},
      {.name = "glass", .color = {1, 1, 1}, .roughness = 0, .specular = 1, .transmission = 1},
      {.name = "emissive", .color = {0, 0, 0}, .emission = {1, 1, 1}},
  }};
  std::vector<std::string> names(presets.size());
  std::ranges::transform(presets, names.begin(), &Material::name);
  return presets[type.choice("material type", names)];
}

Float2 read_pair(const Json& json) {
  const std::vector<double> uv =
      json.is(Json::Type::number) ? std::vector(2, json.number()) : json.numbers(2);
  if (std::abs(uv[0]) > 1e6 || std::abs(uv[1]) > 1e6) json.refuse("expected numbers from -1e6 to 1e6");
  return {static_cast<float>(uv[0]), static_cast<float>(uv[1])};
}

}  // namespace

void Materials::define(const Json& object) {
  for (const Json& member : object.members()) named_[member.key()] = read_material(member, member.key());
}

Id<Material> Materials::resolve(const Json& json) {
  if (json.is(Json::Type::object)) return read_material(json, json.path());
  if (const auto found = named_.find(json.string()); found != named_.end()) return found->second;
  std::vector<std::string> names(named_.size());
  std::ranges::transform(named_, names.begin(), [](const auto& entry) { return entry.first; });
  json.refuse(unknown_name("material", json.string(), names));
}

Id<Material> Materials::read_material(const Json& json, const std::string& name) {
  const Json* type = json.find("type");
  Material material = type != nullptr ? read_preset(*type) : Material{};
  material.name = name;
  std::vector<std::string> other_keys{"type"};
  for (const auto& [key, slot] : texture_slots) {
    other_keys.emplace_back(key);
    if (const Json* texture = json.find(key)) material.*slot = read_texture(*texture);
  }
  // A texture multiplies its factor, and should show as it was painted unless the file gives one.
  if (material.color_texture.bitmap) material.color = {1, 1, 1};
  if (material.emission_texture.bitmap) material.emission = {1, 1, 1};
  if (material.roughness_metallic_texture.bitmap) material.roughness = material.metallic = 1;
  read_members(json, material, other_keys);
  return library_.scene().add(std::move(material));
}

Texture Materials::read_texture(const Json& json) {
  if (!json.is(Json::Type::object)) return {library_.bitmap(read_path(json, folder_))};
  json.allow_keys({"file", "wrap", "nearest", "scale", "offset"});
  Texture texture{library_.bitmap(read_path(json.at("file"), folder_))};
  if (const Json* wrap = json.find("wrap")) {
    texture.wrap_u = texture.wrap_v = static_cast<Wrap>(wrap->choice("wrap", {"repeat", "clamp", "mirror"}));
  }
  if (const Json* nearest = json.find("nearest")) texture.nearest = nearest->flag();
  if (const Json* offset = json.find("offset")) texture.offset = read_pair(*offset);
  if (const Json* scale = json.find("scale")) {
    const Float2 repeats = read_pair(*scale);
    texture.u_axis = {repeats.x, 0};
    texture.v_axis = {0, repeats.y};
  }
  return texture;
}

}  // namespace voxlume::io::scene_file
