#include "io/gltf/surface.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "io/gltf/extensions.hpp"
#include "io/material_ranges.hpp"

namespace voxlume::io::gltf {
namespace {

/// What the default index, 1.5, reflects head on.
constexpr float usual_reflectance = 0.04f;

float number(const Value& value, double fallback) { return static_cast<float>(value.number(fallback)); }
Color color(const Value& value, double fallback) {
  return Color(value.vector({fallback, fallback, fallback}));
}

Value extension(const Value& material, const std::string& name) {
  return material.extension("KHR_materials_" + name);
}

/// The fallbacks are the defaults of each extension's schema.
class SurfaceReader {
 public:
  SurfaceReader(const Value& source, Textures& textures) : source_(source), textures_(textures) {}

  Surface read() && {
    material_.name = source_["name"].text();
    material_.unlit = bool(extension(source_, "unlit"));
    material_.emit_both_sides = material_.unlit || source_["doubleSided"].flag(false);
    // First, because tangents follow from the first set of texture coordinates.
    if (!material_.unlit)
      read_normals(source_["normalTexture"], material_.normal_texture, material_.normal_scale);
    if (const Value glossy = extension(source_, "pbrSpecularGlossiness")) {
      read_color(glossy["diffuseFactor"], glossy["diffuseTexture"]);
      if (!material_.unlit) read_specular_glossiness(glossy);
    } else {
      const Value pbr = source_["pbrMetallicRoughness"];
      read_color(pbr["baseColorFactor"], pbr["baseColorTexture"]);
      if (!material_.unlit) read_metallic_roughness(pbr);
    }
    if (!material_.unlit) {
      read_emission();
      read_transmission();
      read_coat(extension(source_, "clearcoat"));
      read_sheen(extension(source_, "sheen"));
      read_iridescence(extension(source_, "iridescence"));
      read_anisotropy(extension(source_, "anisotropy"));
    }
    std::string clamped = clamp_to_ranges(material_);
    return {std::move(material_), std::move(uv_sets_), std::move(clamped)};
  }

 private:
  Texture texture(const Value& info) {
    Texture result = textures_.texture(info);
    if (!result.bitmap) return result;
    const std::size_t set = uv_set_of(info);
    if (!std::ranges::contains(uv_sets_, set)) uv_sets_.push_back(set);
    result.second_uvs = uv_sets_.size() > 1 && set == uv_sets_[1];
    return result;
  }

  /// Makes a texture multiply `parameter`. Null if there is no such texture.
  Texture* multiply(const char* parameter, const Value& info, Channel channel = Channel::red) {
    Texture factor = texture(info);
    factor.channel = channel;
    return factor.bitmap ? &(material_.textures[parameter] = factor) : nullptr;
  }

  void read_normals(const Value& info, Texture& map, float& scale) {
    map = texture(info);
    scale = number(info["scale"], 1);
  }

  void read_color(const Value& factor, const Value& info) {
    material_.color = color(factor, 1);
    material_.color_texture = texture(info);
    const std::string_view mode = source_["alphaMode"].text();
    if (mode == "MASK") material_.alpha_cutoff = number(source_["alphaCutoff"], 0.5);
    // A mask with a cutoff of 0 keeps everything, and one above 1 keeps nothing.
    material_.ignore_texture_alpha = mode != "BLEND" && material_.alpha_cutoff <= 0;
    if (!material_.ignore_texture_alpha)
      material_.opacity = material_.alpha_cutoff > 1 ? 0 : number(factor.at(3), 1);
    material_.alpha_cutoff = std::min(material_.alpha_cutoff, 1.0f);
  }

  void read_metallic_roughness(const Value& pbr) {
    material_.roughness = number(pbr["roughnessFactor"], 1);
    material_.metallic = number(pbr["metallicFactor"], 1);
    material_.roughness_metallic_texture = texture(pbr["metallicRoughnessTexture"]);

    const Value specular = extension(source_, "specular");
    material_.specular = number(specular["specularFactor"], 1);
    material_.specular_color = color(specular["specularColorFactor"], 1);
    multiply("specular", specular["specularTexture"], Channel::alpha);
    multiply("specular_color", specular["specularColorTexture"]);
    // An index of 0 stands for infinity, at which the colour is the reflectance itself.
    const float ior = number(extension(source_, "ior")["ior"], 1.5);
    if (ior == 0) {
      material_.specular_color = material_.specular_color / usual_reflectance;
    } else {
      material_.ior = ior;
    }
  }

  /// That model is a dielectric with any reflectance, over a diffuse base that gets the rest of the light.
  void read_specular_glossiness(const Value& glossy) {
    material_.specular_color = color(glossy["specularFactor"], 1) / usual_reflectance;
    material_.roughness = 1 - number(glossy["glossinessFactor"], 1);
    // Exporters write black for what is matte even at the rim.
    if (material_.specular_color == Color{}) return;
    material_.specular = 1;
    multiply("specular_color", glossy["specularGlossinessTexture"]);
    if (Texture* gloss = multiply("roughness", glossy["specularGlossinessTexture"], Channel::alpha)) {
      gloss->low = 1;
      gloss->high = std::clamp(std::exchange(material_.roughness, 1), 0.0f, 1.0f);
    }
  }

  void read_emission() {
    const Value info = source_["emissiveTexture"];
    material_.emission = color(source_["emissiveFactor"], 0) *
                         number(extension(source_, "emissive_strength")["emissiveStrength"], 1);
    if (!info || material_.emission == Color{}) return;
    material_.emission_texture = texture(info);
    // Such a texture is mostly black, so the whole model would glow without it.
    if (!material_.emission_texture.bitmap) material_.emission = {};
  }

  void read_transmission() {
    const Value clear = extension(source_, "transmission"), volume = extension(source_, "volume");
    material_.transmission = number(clear["transmissionFactor"], 0);
    if (material_.transmission > 0) multiply("transmission", clear["transmissionTexture"]);
    // Thickness is a rasteriser's guess at the distance that rays measure, so only its being zero counts.
    if (material_.transmission > 0 && volume["thicknessFactor"].number(0) > 0) return read_interior(volume);

    const Value diffuse = extension(source_, "diffuse_transmission");
    material_.subsurface = number(diffuse["diffuseTransmissionFactor"], 0);
    if (material_.subsurface > 0)
      multiply("subsurface", diffuse["diffuseTransmissionTexture"], Channel::alpha);
    material_.thin = material_.transmission > 0 || material_.subsurface > 0;
  }

  void read_interior(const Value& volume) {
    if (const float distance = number(volume["attenuationDistance"], 0); distance > 0) {
      material_.attenuation_color = color(volume["attenuationColor"], 1);
      // Exporters write their greatest number for no attenuation, which deserves no warning.
      material_.attenuation_distance = std::min(distance, 9e11f);
    }
    const float dispersion = number(extension(source_, "dispersion")["dispersion"], 0);
    if (dispersion > 0) material_.abbe = 20 / dispersion;
  }

  void read_coat(const Value& coat) {
    material_.coat = number(coat["clearcoatFactor"], 0);
    if (material_.coat <= 0) return;
    material_.coat_roughness = number(coat["clearcoatRoughnessFactor"], 0);
    multiply("coat", coat["clearcoatTexture"]);
    multiply("coat_roughness", coat["clearcoatRoughnessTexture"], Channel::green);
    read_normals(coat["clearcoatNormalTexture"], material_.coat_normal_texture, material_.coat_normal_scale);
  }

  void read_sheen(const Value& sheen) {
    const Color tint = color(sheen["sheenColorFactor"], 0);
    if (tint == Color{}) return;
    material_.sheen = 1;
    material_.sheen_color = tint;
    material_.sheen_roughness = number(sheen["sheenRoughnessFactor"], 0);
    multiply("sheen_color", sheen["sheenColorTexture"]);
    multiply("sheen_roughness", sheen["sheenRoughnessTexture"], Channel::alpha);
  }

  void read_iridescence(const Value& film) {
    material_.iridescence = number(film["iridescenceFactor"], 0);
    if (material_.iridescence <= 0) return;
    material_.film_ior = number(film["iridescenceIor"], 1.3);
    multiply("iridescence", film["iridescenceTexture"]);
    const float at_black = std::clamp(number(film["iridescenceThicknessMinimum"], 100), 0.0f, 1e5f),
                at_white = std::clamp(number(film["iridescenceThicknessMaximum"], 400), 0.0f, 1e5f);
    material_.film_nanometers = at_white;
    if (Texture* thickness =
            multiply("film_thickness", film["iridescenceThicknessTexture"], Channel::green)) {
      // The "minimum" may be the greater.
      material_.film_nanometers = std::max({at_black, at_white, 1.0f});
      thickness->low = at_black / material_.film_nanometers;
      thickness->high = at_white / material_.film_nanometers;
    }
  }

  void read_anisotropy(const Value& grain) {
    material_.anisotropy = number(grain["anisotropyStrength"], 0);
    if (material_.anisotropy <= 0) return;
    material_.anisotropy_degrees =
        static_cast<float>(std::fmod(grain["anisotropyRotation"].number(0) / radians(1), 360));
    material_.anisotropy_direction_texture = texture(grain["anisotropyTexture"]);
    multiply("anisotropy", grain["anisotropyTexture"], Channel::blue);
  }

  const Value& source_;
  Textures& textures_;
  Material material_;
  std::vector<std::size_t> uv_sets_;
};

}  // namespace

std::vector<Value> texture_infos(const Value& material) {
  std::vector<Value> owners{material}, infos;
  if (!extension(material, "pbrSpecularGlossiness")) owners.push_back(material["pbrMetallicRoughness"]);
  for (const std::string& name : material["extensions"].keys()) {
    if (is_supported(name)) owners.push_back(material.extension(name));
  }
  for (const Value& owner : owners) {
    for (const std::string& key : owner.keys()) {
      // Rays find occlusion and thickness for themselves.
      if (key.ends_with("Texture") && key != "occlusionTexture" && key != "thicknessTexture")
        infos.push_back(owner[key]);
    }
  }
  return infos;
}

Surface read_surface(const Value& material, Textures& textures) {
  return SurfaceReader(material, textures).read();
}

}  // namespace voxlume::io::gltf
