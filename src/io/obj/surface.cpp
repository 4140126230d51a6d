#include "io/obj/surface.hpp"

#include <algorithm>

namespace voxlume::io::obj {
namespace {

constexpr Color black{}, white{1, 1, 1};
constexpr float dielectric_reflectance = 0.04f;

float strength(const std::optional<Color>& color) { return max_component(color.value_or(black)); }

float opacity_of(const MtlMaterial& source) {
  if (source.dissolve) return std::min(*source.dissolve, 1.0f);
  // Exporters disagree on which way Tr runs, but none means a surface that is not there at all.
  const float transparency = source.transparency.value_or(0);
  return transparency < 1 ? 1 - transparency : 1;
}

/// The GGX lobe as wide as Phong's, alpha^2 = 2 / (Ns + 2), but reaching a mirror at the format's top, 1000.
float roughness_of(float exponent) {
  return std::max(0.0f, std::min(std::pow(2 / (exponent + 2), 0.25f), 1 - std::sqrt(exponent / 1000)));
}

bool is_glass(const MtlMaterial& source) {
  // Textured "glass" is foliage and decals.
  if (source.maps.contains("kd") || source.maps.contains("d")) return false;
  if (source.illum == 6 || source.illum == 7) return true;
  const bool refracts = source.ior > 1, dissolves = opacity_of(source) < 1;
  const bool filters = strength(source.filter) > 0 && source.filter != white;
  // Maya writes illum 4, Tf 1 1 1 and Ni 1 for everything opaque.
  if (source.illum == 4 || source.illum == 9) return refracts || filters || dissolves;
  // 3ds Max writes Ni 1.5 for everything, and repeats d in Tf.
  return refracts && !dissolves && (filters || (source.filter == white && !source.diffuse));
}

/// Some files give in Tf what is absorbed, so a dark filter says only what hue the glass has.
Color glass_tint(const MtlMaterial& source) {
  Color through = strength(source.filter) > 0 ? *source.filter : source.diffuse.value_or(white);
  const float brightest = max_component(through);
  if (brightest == 0) return white;
  if (brightest < 0.5f || brightest > 1 || strength(source.filter) == 0) through = through / brightest;
  // Light that passes through is tinted at two faces.
  return {std::sqrt(through.x), std::sqrt(through.y), std::sqrt(through.z)};
}

void make_glass(const MtlMaterial& source, Material& material) {
  material.color = glass_tint(source);
  material.transmission = material.specular = material.opacity = 1;
  // Ns shapes only the highlights of lamps; what is seen through the glass is sharp.
  material.roughness = 0;
  material.thin = source.ior <= 1 && source.illum != 6 && source.illum != 7;
}

/// Beside a map, exporters leave `Ks` out or write zero.
float specular_strength(const MtlMaterial& source) {
  return strength(source.specular) == 0 && source.maps.contains("ks") ? dielectric_reflectance
                                                                      : strength(source.specular);
}

void make_shiny(const MtlMaterial& source, Material& material) {
  const float specular = specular_strength(source);
  const bool mirror = source.illum == 3 || source.illum == 5 || source.illum == 8;
  const bool only_specular =
      !source.maps.contains("kd") && strength(source.diffuse) < strength(source.specular) / 8;
  if (source.exponent) material.roughness = roughness_of(*source.exponent);
  if (mirror && (source.illum != 3 || !source.exponent)) material.roughness = 0;
  // Blender writes Ks 0.5 for every plastic, black ones too, and a metal's colour in Kd.
  if (!source.gives("pm") && (mirror || (only_specular && specular > 0.5f))) {
    material.metallic = 1;
    if (only_specular) material.color = min(*source.specular, white);
  }
  material.specular = std::min(specular / dielectric_reflectance, 1.0f);
}

}  // namespace

Material interpret(const MtlMaterial& source) {
  Material material{.emission = source.emission.value_or(black), .opacity = opacity_of(source)};
  if (source.diffuse) material.color = min(*source.diffuse, white);
  // Beside a map, exporters leave the factor out or write zero.
  if (source.maps.contains("kd") && strength(source.diffuse) == 0) material.color = white;
  if (source.maps.contains("ke") && strength(source.emission) == 0) material.emission = white;
  if (source.ior > 1) material.ior = *source.ior;

  if (is_glass(source)) {
    make_glass(source, material);
  } else if (specular_strength(source) > 0 && source.illum.value_or(2) >= 2) {
    make_shiny(source, material);
  } else if (source.gives("pr") && !source.specular) {
    material.specular = 1;
  }
  for (const PbrKey& key : pbr_keys) {
    if (source.pbr.contains(key.keyword)) material.*key.member = source.pbr.at(key.keyword) * key.unit;
  }
  return material;
}

}  // namespace voxlume::io::obj
