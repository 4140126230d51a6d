#include "io/vox/materials.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>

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

}  // namespace

// A material keeps the sliders of the types that it once had, so its type decides which of them count.
// MagicaVoxel leaves out a slider that is at 0, so glass that states no transparency has none.
// In older files, one `_weight` was the main slider of every type.
Material material_of(const Document& document, int index) {
  const Dictionary& properties = document.materials[index];
  const std::string_view type = properties.text("_type");
  const Rgba8 swatch = document.palette[index];
  const auto linear = [](std::uint8_t value) { return srgb_to_linear(static_cast<float>(value) / 255); };
  Material material{.name = fmt::format("palette {}", index),
                    .color = {linear(swatch.r), linear(swatch.g), linear(swatch.b)}};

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

}  // namespace voxlume::io::vox
