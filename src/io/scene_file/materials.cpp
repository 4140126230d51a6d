#include "io/scene_file/materials.hpp"

#include <array>

#include "base/fail.hpp"
#include "io/scene_file/members.hpp"
#include "io/texture_axes.hpp"

namespace voxlume::io::scene_file {
namespace {

/// Parameters for which 1 is no natural top, so that a texture multiplies the value that they have.
constexpr auto measures =
    std::to_array<std::string_view>({"ior", "coat_ior", "film_ior", "metal_eta", "metal_k",
                                     "subsurface_distance", "anisotropy_rotation", "film_thickness"});

bool is_blend(const Json& material) { return material.find("layers") != nullptr; }

float read_factor(const Json& json) {
  if (json.number() < 0 || json.number() > 1e6) json.refuse("expected a number from 0 to 1e6");
  return static_cast<float>(json.number());
}

Wrap read_wrap(const Json& json) { return static_cast<Wrap>(json.choice("wrap", wrap_names)); }

Float2 read_pair(const Json& json) {
  const std::vector<double> uv =
      json.is(Json::Type::number) ? std::vector(2, json.number()) : json.numbers(2);
  if (std::abs(uv[0]) > 1e6 || std::abs(uv[1]) > 1e6) json.refuse("expected numbers from -1e6 to 1e6");
  return {static_cast<float>(uv[0]), static_cast<float>(uv[1])};
}

}  // namespace

Material unpainted(const Material& textured, Material start) {
  if (textured.color_texture.bitmap) start.color = {1, 1, 1};
  if (textured.emission_texture.bitmap) start.emission = {1, 1, 1};
  if (textured.roughness_metallic_texture.bitmap) start.roughness = start.metallic = 1;
  for (const auto& [parameter, texture] : textured.textures) {
    if (texture.bitmap && !std::ranges::contains(measures, parameter))
      set_parameter_value(start, parameter, 1.0);
  }
  return start;
}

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

Id<Material> Materials::read_material(const Json& json, const std::string& key) {
  const Json* own_name = json.find("name");
  const std::string& name = own_name != nullptr ? own_name->string() : key;
  if (is_blend(json)) {
    if (json.members().size() > (own_name != nullptr ? 2 : 1))
      json.refuse(R"(a material with "layers" takes no other key)");
    return read_blend(json.at("layers"), name);
  }
  const Json* type = json.find("type");
  Material material;
  if (type != nullptr) {
    const std::string& preset = type->string();
    material = at_place(*type, [&] { return material_preset(preset); });
  }
  material.name = name;
  std::vector<std::string> other_keys{"type", "layers", "name"};
  for (const auto& [slot_key, slot] : texture_slots) {
    if (const Json* texture = json.find(other_keys.emplace_back(slot_key)))
      material.*slot = read_texture(*texture);
  }
  for (const std::string& parameter : textured_parameters()) {
    const Json* given = json.find(other_keys.emplace_back(parameter + "_texture"));
    const Texture texture = given != nullptr ? read_texture(*given) : Texture{};
    if (texture.bitmap) material.textures[parameter] = texture;
  }
  material = unpainted(material, material);
  read_members(json, material, other_keys);
  return library_.scene().add(std::move(material));
}

Texture Materials::read_texture(const Json& json) {
  if (!json.is(Json::Type::object)) return {library_.bitmap(read_path(json, folder_))};
  json.allow_keys({"file", "wrap", "nearest", "scale", "rotation", "offset", "channel", "low", "high",
                   "compress", "data", "u_axis", "v_axis", "second_uvs"});
  const bool held = json.find("data") != nullptr;
  if (held && json.find("file") != nullptr) json.refuse(R"(it takes a "file" or "data", not both)");
  Texture texture{held ? data_.bitmap(json) : library_.bitmap(read_path(json.at("file"), folder_))};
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
  for (const auto& [key, axis] :
       {std::pair{"u_axis", &texture.u_axis}, std::pair{"v_axis", &texture.v_axis}}) {
    const Json* given = json.find(key);
    if (given == nullptr) continue;
    if (scale != nullptr || rotation != nullptr)
      given->refuse("an axis cannot be used with scale or rotation");
    *axis = read_pair(*given);
  }
  if (const Json* second = json.find("second_uvs")) texture.second_uvs = second->flag();
  if (const Json* channel = json.find("channel"))
    texture.channel = static_cast<Channel>(channel->choice("channel", channel_names));
  if (const Json* low = json.find("low")) texture.low = read_factor(*low);
  if (const Json* high = json.find("high")) texture.high = read_factor(*high);
  if (const Json* compress = json.find("compress")) texture.compress = compress->flag();
  return texture;
}

}  // namespace voxlume::io::scene_file
