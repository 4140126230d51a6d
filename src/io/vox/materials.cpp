#include "io/vox/materials.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "scene/srgb.hpp"

namespace voxlume::io::vox {
namespace {

/// The first of `keys` that is there, kept within the range of MagicaVoxel's slider, which starts at 0.
float slider(const Dictionary& properties, std::initializer_list<std::string_view> keys, double most = 1,
             double fallback = 0) {
  for (const std::string_view key : keys) {
    if (const auto value = properties.number(key)) return static_cast<float>(std::clamp(*value, 0.0, most));
  }
  return static_cast<float>(fallback);
}

/// `_ri` is the index of refraction, and the older `_ior` is one less.
float index_of_refraction(const Dictionary& properties) {
  if (properties.number("_ri")) return std::max(1.0f, slider(properties, {"_ri"}, 3));
  return 1 + slider(properties, {"_ior"}, 2, 0.3);
}

/// MagicaVoxel states no unit. Full emission at the lowest power is as bright as the same colour in sunlight,
/// and each step of power is four times brighter, so that at the highest a few voxels light a room.
float brightness(const Dictionary& properties, float emission) {
  return emission * std::pow(4.0f, slider(properties, {"_flux"}, 5)) + slider(properties, {"_ldr"});
}

enum class Medium { absorbs, scatters, glows };

/// Newer files name the kind, and older ones number it. Subsurface light is scattered light.
Medium medium_of(const Dictionary& properties) {
  const std::string_view name = properties.text("_media_type");
  const float number = name.empty() ? slider(properties, {"_media"}, 3) : 0;
  if (name == "_emit" || number == 2) return Medium::glows;
  return name == "_scatter" || name == "_sss" || number > 0 ? Medium::scatters : Medium::absorbs;
}

/// What each collision must leave for a thick cloud to reflect `albedo` in the end (van de Hulst's relation,
/// as inverted by Kulla and Conty 2017).
float collision_albedo(float albedo) {
  const float s =
      4.09712f + 4.20863f * albedo - std::sqrt(9.59217f + (41.6808f + 17.7126f * albedo) * albedo);
  return std::clamp(1 - s * s, 0.0f, 1.0f);
}

/// The inside of glass or of a cloud. MagicaVoxel states no unit, so `_d` is taken as collisions for each
/// voxel of length. Its slider ends at 0.1, and that of the older `_att` at 1.
void fill(const Dictionary& properties, Color color, Material& material) {
  constexpr float full_density = 0.1f;
  const float density = slider(properties, {"_d"}, 1, slider(properties, {"_att"}) * full_density);
  const Medium medium = medium_of(properties);
  material.scattering = 0;
  if (density < 1e-6f) return;
  if (medium == Medium::scatters) {
    material.scattering = density;
    for (int i = 0; i < 3; ++i) material.scattering_color[i] = collision_albedo(color[i]);
    material.scattering_anisotropy =
        static_cast<float>(std::clamp(properties.number("_g").value_or(0), -0.9, 0.9));
  } else if (medium == Medium::absorbs) {
    // A collision leaves `color` of the light, and does not turn it.
    material.attenuation_color = {std::exp(color.x - 1), std::exp(color.y - 1), std::exp(color.z - 1)};
    material.attenuation_distance = 1 / density;
  } else {
    // Only surfaces emit, so the glow comes from the faces.
    material.emission = material.emission + color * (density / full_density);
  }
}

void make_glass(const Dictionary& properties, float transmission, Material& material) {
  const Color color = material.color;
  material.transmission = transmission;
  if (transmission == 0) return;
  fill(properties, color, material);
  // Light that passes through is tinted at two faces, and should come out in the palette's colour.
  for (int i = 0; i < 3; ++i) material.color[i] = std::pow(color[i], 1 - transmission / 2);
}

/// The colour that `fill` would turn into the material's medium.
Color medium_color(const Material& material) {
  Color color;
  for (int i = 0; i < 3; ++i) {
    color[i] = 1 + std::log(material.attenuation_color[i]);
    if (material.scattering == 0) continue;
    float low = 0, high = 1;
    while (high - low > 1e-6f)
      (collision_albedo((low + high) / 2) < material.scattering_color[i] ? low : high) = (low + high) / 2;
    color[i] = low;
  }
  return color;
}

/// The colour of the palette, and the sliders of glass or of a cloud.
Color unmake_glass(const Material& material, double cell_size, Sliders& sliders) {
  constexpr Color white{1, 1, 1};
  sliders.glass = material.transmission;
  const float density = material.scattering > 0               ? material.scattering
                        : material.attenuation_color != white ? 1 / material.attenuation_distance
                                                              : 0;
  sliders.density = std::min(static_cast<float>(density * cell_size), 1.0f);
  sliders.scatters = material.scattering > 0 ? 1 : 0;
  sliders.mean_cosine = sliders.scatters * material.scattering_anisotropy;
  sliders.cloud = material.ior == 1 && material.transmission == 1 && material.specular == 0 ? 1 : 0;
  if (material.color == white && density > 0) return medium_color(material);
  Color color;
  for (int i = 0; i < 3; ++i) color[i] = std::pow(material.color[i], 1 / (1 - material.transmission / 2));
  return color;
}

/// What a metal with a complex index reflects head on.
Color reflectance(const Material& material) {
  constexpr Color one{1, 1, 1};
  const Color n = material.metal_eta, k = material.metal_k;
  const Color over = (n - one) * (n - one) + k * k, under = (n + one) * (n + one) + k * k;
  return {over.x / under.x, over.y / under.y, over.z / under.z};
}

}  // namespace

// A material keeps the sliders of the types that it once had, so its type decides which of them count.
// MagicaVoxel leaves out a slider that is at 0, so glass that states no transparency has none.
// In older files, one `_weight` was the main slider of every type.
Material material_of(const Document& document, int index) {
  const Dictionary& properties = document.materials[index];
  const std::string_view type = properties.text("_type");
  Material material{.name = fmt::format("palette {}", index), .color = linear_of(document.palette[index])};

  if (type == "_media") {
    Material cloud = material_preset("cloud");
    cloud.name = material.name;
    fill(properties, material.color, cloud);
    return cloud;
  }
  if (type == "_emit") {
    material.emission = material.color * brightness(properties, slider(properties, {"_emit", "_weight"}));
    return material;
  }
  if (type == "_plastic" || (type == "_metal" && slider(properties, {"_plastic"}) > 0)) {
    material.specular = slider(properties, {"_weight"}, 1, 1);
  } else if (type == "_metal") {
    material.specular = 1;
    material.metallic = slider(properties, {"_metal", "_weight"});
  } else if (type == "_glass") {
    material.specular = 1;
    make_glass(properties, slider(properties, {"_trans", "_alpha", "_weight"}), material);
  } else if (type == "_blend") {
    material.specular = 1;
    material.metallic = slider(properties, {"_metal"});
    const float emission = slider(properties, {"_emit"});
    if (emission > 0) material.emission = material.color * brightness(properties, emission);
    make_glass(properties, slider(properties, {"_trans", "_alpha"}), material);
  } else {
    return material;
  }
  material.roughness = slider(properties, {"_rough"});
  material.ior = index_of_refraction(properties);
  return material;
}

Sliders sliders_of(const Material& material, double cell_size, Rgba8& swatch) {
  Sliders sliders{.metal = material.metallic};
  Color color = material.transmission > 0 ? unmake_glass(material, cell_size, sliders) : material.color;
  if (material.metallic > 0 && material.metal_k != Color{}) color = color * reflectance(material);
  if (material.specular > 0.5f || material.coat > 0.5f || sliders.metal > 0 || sliders.glass > 0) {
    sliders.gloss = 1;
    sliders.roughness =
        material.coat > 0.5f && sliders.metal == 0 ? material.coat_roughness : material.roughness;
    sliders.ior = std::clamp(material.ior, 1.0f, 3.0f);
  }
  // A voxel glows in its own colour. Where the two differ, the glow wins unless it is faint.
  const Color emission = material.unlit ? color : material.emission;
  if (const float peak = max_component(emission); peak > 0) {
    const bool alike = length(color / max_component(color) - emission / peak) < 0.01f;
    if (!alike && peak > max_component(color) / 2) color = emission / std::max(peak, 1.0f);
    sliders.brightness = peak / max_component(color);
  }
  swatch = srgb_of(color);
  return sliders;
}

double distance(const Sliders& a, const Sliders& b) {
  const auto apart = [&](float Sliders::* slider) { return std::abs(a.*slider - b.*slider); };
  return apart(&Sliders::metal) + apart(&Sliders::glass) + apart(&Sliders::cloud) + apart(&Sliders::density) +
         std::abs(std::log2((0.25 + a.brightness) / (0.25 + b.brightness))) / 2 +
         (apart(&Sliders::gloss) + apart(&Sliders::roughness) + apart(&Sliders::ior) +
          apart(&Sliders::scatters) + apart(&Sliders::mean_cosine)) /
             4;
}

Dictionary properties_of(const Sliders& sliders) {
  Dictionary properties;
  const auto set = [&](const char* key, float value) {
    if (value != 0) properties.entries[key] = fmt::format("{:.6g}", value);
  };
  const bool glows = sliders.brightness > 0, clear = sliders.glass > 0;
  properties.entries["_type"] = sliders.gloss == 0                      ? (glows ? "_emit" : "_diffuse")
                                : glows || (clear && sliders.metal > 0) ? "_blend"
                                : sliders.cloud > 0                     ? "_media"
                                : clear                                 ? "_glass"
                                                                        : "_metal";
  set("_rough", sliders.roughness);
  set("_metal", sliders.metal);
  set("_trans", sliders.glass);
  set("_alpha", sliders.glass);
  set("_d", sliders.density);
  set("_media", sliders.scatters);
  set("_g", sliders.mean_cosine);
  if (sliders.scatters > 0) properties.entries["_media_type"] = "_scatter";
  if (sliders.gloss > 0) {
    set("_ri", sliders.ior);
    set("_ior", sliders.ior - 1);
  }
  if (glows) {
    const float flux = std::clamp(std::ceil(std::log2(sliders.brightness) / 2 - 1e-5f), 0.0f, 5.0f);
    set("_flux", flux);
    set("_emit", std::min(sliders.brightness / std::pow(4.0f, flux), 1.0f));
  }
  return properties;
}

}  // namespace voxlume::io::vox
