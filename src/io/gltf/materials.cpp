#include "io/gltf/materials.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/gltf/specular_glossiness.hpp"

namespace voxlume::io::gltf {
namespace {

constexpr std::string_view emissive_strength = "KHR_materials_emissive_strength", ior = "KHR_materials_ior",
                           specular = "KHR_materials_specular",
                           specular_glossiness = "KHR_materials_pbrSpecularGlossiness",
                           transmission = "KHR_materials_transmission", unlit = "KHR_materials_unlit",
                           volume = "KHR_materials_volume";
constexpr std::array understood{emissive_strength, ior,   specular, specular_glossiness,
                                transmission,      unlit, volume};

float share(const Value& value, double fallback) {
  return static_cast<float>(std::clamp(value.number(fallback), 0.0, 1.0));
}

Color tint(const Value& value) { return Color(min({1, 1, 1}, max({}, value.vector({1, 1, 1})))); }

Color power(Color color, double exponent) {
  return Color(
      Double3{std::pow(color.x, exponent), std::pow(color.y, exponent), std::pow(color.z, exponent)});
}

Color emission_of(const Value& source) {
  if (source.extension(unlit)) return {};
  const double strength = source.extension(emissive_strength)["emissiveStrength"].number(1);
  return Color(min({1e30, 1e30, 1e30}, max({}, source["emissiveFactor"].vector({}) * strength)));
}

/// The textures that a material is drawn with, the most important first.
std::vector<Value> texture_infos(const Value& source) {
  const Value glossy = source.extension(specular_glossiness), pbr = source["pbrMetallicRoughness"];
  std::vector<Value> infos{glossy ? glossy["diffuseTexture"] : pbr["baseColorTexture"]};
  if (emission_of(source) != Color{}) infos.push_back(source["emissiveTexture"]);
  infos.push_back(glossy ? glossy["specularGlossinessTexture"] : pbr["metallicRoughnessTexture"]);
  std::erase_if(infos, [](const Value& info) { return !info; });
  return infos;
}

Material convert_metallic_roughness(const Value& source, Textures& textures) {
  const Value pbr = source["pbrMetallicRoughness"], coat = source.extension(specular);
  const auto coat_tint = static_cast<float>(max_component(coat["specularColorFactor"].vector({1, 1, 1})));
  return {.color = tint(pbr["baseColorFactor"]),
          .roughness = share(pbr["roughnessFactor"], 1),
          .metallic = share(pbr["metallicFactor"], 1),
          .specular = share(coat["specularFactor"], 1) * std::clamp(coat_tint, 0.0f, 1.0f),
          .opacity = share(pbr["baseColorFactor"].at(3), 1),
          .color_texture = textures.texture(pbr["baseColorTexture"]),
          .roughness_metallic_texture = textures.texture(pbr["metallicRoughnessTexture"])};
}

void apply_alpha_mode(const Value& source, Material& material) {
  const std::string_view mode = source["alphaMode"].text();
  if (mode == "MASK")
    material.alpha_cutoff = static_cast<float>(std::clamp(source["alphaCutoff"].number(0.5), 0.0, 2.0));
  // A mask with a cutoff of 0 keeps everything.
  material.ignore_texture_alpha = mode != "BLEND" && material.alpha_cutoff == 0;
  if (material.ignore_texture_alpha) material.opacity = 1;
}

Material convert(const Value& source, Textures& textures, Scene& scene) {
  const Value glossy = source.extension(specular_glossiness);
  Material material = glossy ? convert_specular_glossiness(glossy, textures, scene)
                             : convert_metallic_roughness(source, textures);
  material.name = source["name"].text();
  apply_alpha_mode(source, material);
  if (source.extension(unlit)) {
    material.metallic = material.specular = 0;
    material.roughness_metallic_texture = {};
    return material;
  }

  const double index = source.extension(ior)["ior"].number(material.ior);
  if (index >= 1) material.ior = static_cast<float>(std::min(index, 100.0));
  material.transmission = share(source.extension(transmission)["transmissionFactor"], 0);
  material.thin = material.transmission > 0 && source.extension(volume)["thicknessFactor"].number(0) <= 0;

  material.emit_both_sides = source["doubleSided"].flag(false);
  material.emission = emission_of(source);
  if (const Value info = source["emissiveTexture"]; info && material.emission != Color{}) {
    material.emission_texture = textures.texture(info);
    // Such a texture is mostly black, so the whole model would glow without it.
    if (!material.emission_texture.bitmap) material.emission = {};
  }
  return material;
}

Color transmittance_of(const Value& source) {
  const Value medium = source.extension(volume);
  const double distance = medium["attenuationDistance"].number(0);
  if (distance <= 0) return {1, 1, 1};
  return power(tint(medium["attenuationColor"]), medium["thicknessFactor"].number(0) / distance);
}

void note_omissions(const Value& source, std::set<std::string>& omitted) {
  for (const std::string& name : source["extensions"].keys()) {
    if (std::ranges::find(understood, name) == understood.end()) omitted.insert(name);
  }
  if (source["normalTexture"]) omitted.insert("normal maps");
  if (source.extension(transmission)["transmissionTexture"]) omitted.insert("transmission maps");
  const Value coat = source.extension(specular);
  if (coat["specularTexture"] || coat["specularColorTexture"]) omitted.insert("specular maps");
  const std::vector<Value> infos = texture_infos(source);
  for (const Value& info : infos) {
    if (uv_set_of(info) != uv_set_of(infos.front())) omitted.insert("a second set of texture coordinates");
  }
}

}  // namespace

Materials::Materials(Document& document, const std::set<std::size_t>& used, Scene& scene) : scene_(scene) {
  const Value sources = document["materials"];
  std::vector<Value> infos;
  for (const std::size_t index : used) {
    const std::vector<Value> own = texture_infos(sources.at(index));
    entries_[index].uv_set = own.empty() ? 0 : uv_set_of(own.front());
    infos.insert(infos.end(), own.begin(), own.end());
  }
  Textures textures(document, infos, scene);
  std::set<std::string> omitted;
  for (auto& [index, entry] : entries_) {
    const Value source = sources.at(index);
    // glTF's own default, a rough white metal, takes the colour of the ground and all but vanishes.
    if (index == standard) continue;
    entry.material = convert(source, textures, scene);
    if (entry.material.transmission > 0 && !entry.material.thin)
      entry.transmittance = transmittance_of(source);
    note_omissions(source, omitted);
  }
  if (!omitted.empty())
    scene.warnings.push_back(fmt::format("materials are drawn without {}", fmt::join(omitted, ", ")));
}

Id<Material> Materials::get(std::size_t index, const Transform& transform) {
  Entry& entry = entries_.at(index);
  double scale = 1;
  if (entry.transmittance != Color{1, 1, 1} && std::isnormal(transform.determinant())) {
    // In steps of an eighth of an octave, so that instances of many sizes share a few materials.
    scale = std::exp2(std::round(std::log2(std::abs(transform.determinant())) / 3 * 8) / 8);
  }
  Id<Material>& id = entry.by_scale[scale];
  if (!id) {
    Material material = entry.material;
    // The colour tints each refraction, and light that passes through is refracted twice.
    material.color = material.color * power(entry.transmittance, scale / 2);
    id = scene_.add(std::move(material));
  }
  return id;
}

}  // namespace voxlume::io::gltf
