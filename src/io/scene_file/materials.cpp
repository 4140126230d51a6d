#include "io/scene_file/materials.hpp"

#include <array>

#include "base/fail.hpp"
#include "io/scene_file/members.hpp"
#include "io/texture_axes.hpp"

namespace voxlume::io::scene_file {
namespace {

constexpr std::array texture_slots{
    std::pair{"color_texture", &Material::color_texture},
    std::pair{"emission_texture", &Material::emission_texture},
    std::pair{"roughness_metallic_texture", &Material::roughness_metallic_texture},
    std::pair{"normal_texture", &Material::normal_texture},
    std::pair{"coat_normal_texture", &Material::coat_normal_texture},
    std::pair{"anisotropy_direction_texture", &Material::anisotropy_direction_texture},
};

/// Parameters for which 1 is no natural top, so that a texture multiplies the value that they have.
constexpr auto measures =
    std::to_array<std::string_view>({"ior", "coat_ior", "film_ior", "metal_eta", "metal_k",
                                     "subsurface_distance", "anisotropy_rotation", "film_thickness"});

bool is_blend(const Json& material) { return material.find("layers") != nullptr; }

float read_factor(const Json& json) {
  if (json.number() < 0 || json.number() > 1e6) json.refuse("expected a number from 0 to 1e6");
  return static_cast<float>(json.number());
}

Wrap read_wrap(const Json& json) {
  return static_cast<Wrap>(json.choice("wrap", {"repeat", "clamp", "mirror"}));
}

Float2 read_pair(const Json& json) {
  const std::vector<double> uv =
      json.is(Json::Type::number) ? std::vector(2, json.number()) : json.numbers(2);
  if (std::abs(uv[0]) > 1e6 || std::abs(uv[1]) > 1e6) json.refuse("expected numbers from -1e6 to 1e6");
  return {static_cast<float>(uv[0]), static_cast<float>(uv[1])};
}

}  // namespace

void Materials::define(const Json& object) {
  definitions_ = &object;
  // Blends come last, so that their layers may be defined anywhere.
  for (const bool blends : {false, true}) {
    for (const Json& member : object.members()) {
      if (is_blend(member) == blends) named_[member.key()] = read_material(member, member.key());
    }
  }
}

Id<Material> Materials::of_object(const Json& object) {
  const Json *material = object.find("material"), *layers = object.find("layers");
  if (material != nullptr && layers != nullptr)
    object.refuse(R"(it takes a "material" or "layers", not both)");
  if (layers != nullptr) return read_blend(*layers, layers->path());
  return material != nullptr ? resolve(*material) : Id<Material>{};
}

Id<Material> Materials::resolve(const Json& json) {
  if (json.is(Json::Type::object)) return read_material(json, json.path());
  if (const auto found = named_.find(json.string()); found != named_.end()) return found->second;
  std::vector<std::string> names(named_.size());
  std::ranges::transform(named_, names.begin(), [](const auto& entry) { return entry.first; });
  json.refuse(unknown_name("material", json.string(), names));
}

Id<Material> Materials::read_blend(const Json& layers, const std::string& name) {
  if (layers.elements().empty() || layers.elements().size() > Material::most_layers)
    layers.refuse(fmt::format("expected 1 to {} layers", Material::most_layers));
  const auto named = [&](const std::string& key) {
    return definitions_ != nullptr ? definitions_->find(key) : nullptr;
  };
  Material blend{.name = name};
  for (const Json& json : layers.elements()) {
    json.allow_keys({"material", "weight", "weight_texture"});
    const Json& material = json.at("material");
    const Json* written = material.is(Json::Type::string) ? named(material.string()) : &material;
    if (written != nullptr && is_blend(*written)) material.refuse("a layer may not have layers");
    Layer& layer = blend.layers.emplace_back(Layer{resolve(material)});
    if (const Json* weight = json.find("weight")) layer.weight = read_factor(*weight);
    if (const Json* texture = json.find("weight_texture")) layer.weight_texture = read_texture(*texture);
  }
  if (std::ranges::max(blend.layers, {}, &Layer::weight).weight == 0) layers.refuse("every weight is 0");
  return library_.scene().add(std::move(blend));
}

Id<Material> Materials::read_material(const Json& json, const std::string& name) {
  if (is_blend(json)) {
    if (json.members().size() > 1) json.refuse(R"(a material with "layers" takes no other key)");
    return read_blend(json.at("layers"), name);
  }
  const Json* type = json.find("type");
  Material material;
  if (type != nullptr) {
    const std::string& preset = type->string();
    material = at_place(*type, [&] { return material_preset(preset); });
  }
  material.name = name;
  std::vector<std::string> other_keys{"type", "layers"};
  for (const auto& [key, slot] : texture_slots) {
    other_keys.emplace_back(key);
    if (const Json* texture = json.find(key)) material.*slot = read_texture(*texture);
  }
  // A texture multiplies its factor, and should show as it was painted unless the file gives one.
  if (material.color_texture.bitmap) material.color = {1, 1, 1};
  if (material.emission_texture.bitmap) material.emission = {1, 1, 1};
  if (material.roughness_metallic_texture.bitmap) material.roughness = material.metallic = 1;
  for (const std::string& parameter : textured_parameters()) {
    const Json* given = json.find(other_keys.emplace_back(parameter + "_texture"));
    const Texture texture = given != nullptr ? read_texture(*given) : Texture{};
    if (!texture.bitmap) continue;
    material.textures[parameter] = texture;
    if (std::ranges::count(measures, parameter) == 0) set_parameter_value(material, parameter, 1.0);
  }
  read_members(json, material, other_keys);
  return library_.scene().add(std::move(material));
}

Texture Materials::read_texture(const Json& json) {
  if (!json.is(Json::Type::object)) return {library_.bitmap(read_path(json, folder_))};
  json.allow_keys(
      {"file", "wrap", "nearest", "scale", "rotation", "offset", "channel", "low", "high", "compress"});
  Texture texture{library_.bitmap(read_path(json.at("file"), folder_))};
  if (const Json* wrap = json.find("wrap")) {
    const bool per_axis = wrap->is(Json::Type::array);
    if (per_axis && wrap->elements().size() != 2) wrap->refuse("expected one name, or an array of 2");
    texture.wrap_u = read_wrap(per_axis ? wrap->elements().front() : *wrap);
    texture.wrap_v = read_wrap(per_axis ? wrap->elements().back() : *wrap);
  }
  if (const Json* nearest = json.find("nearest")) texture.nearest = nearest->flag();
  if (const Json* offset = json.find("offset")) texture.offset = read_pair(*offset);
  const Json *scale = json.find("scale"), *rotation = json.find("rotation");
  set_axes(texture, scale != nullptr ? read_pair(*scale) : Float2{1, 1},
           rotation != nullptr ? radians(std::fmod(rotation->number(), 360)) : 0);
  if (const Json* channel = json.find("channel"))
    texture.channel = static_cast<Channel>(channel->choice("channel", {"red", "green", "blue", "alpha"}));
  if (const Json* low = json.find("low")) texture.low = read_factor(*low);
  if (const Json* high = json.find("high")) texture.high = read_factor(*high);
  if (const Json* compress = json.find("compress")) texture.compress = compress->flag();
  return texture;
}

}  // namespace voxlume::io::scene_file
