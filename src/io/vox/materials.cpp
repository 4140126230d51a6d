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

}  // namespace

// A material keeps the sliders of the types that it once had, so its type decides which of them count.
// In older files, one `_weight` was the main slider of every type.
Material material_of(const Document& document, int index) {
  const Dictionary& properties = document.materials[index];
  const std::string_view type = properties.text("_type");
  const Rgba8 swatch = document.palette[index];
  const auto linear = [](std::uint8_t value) { return srgb_to_linear(static_cast<float>(value) / 255); };
  Material material{.name = fmt::format("palette {}", index),
                    .color = {linear(swatch.r), linear(swatch.g), linear(swatch.b)}};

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
    material.transmission = slider(properties, {"_trans", "_alpha", "_weight"});
  } else if (type == "_blend") {
    material.specular = 1;
    material.metallic = slider(properties, {"_metal"});
    material.transmission = slider(properties, {"_trans", "_alpha"});
    const float emission = slider(properties, {"_emit"});
    if (emission > 0) material.emission = material.color * brightness(properties, emission);
  } else {
    return material;
  }
  material.roughness = slider(properties, {"_rough"});
  material.ior = index_of_refraction(properties);
  return material;
}

bool is_cloud(const Document& document, int index) {
  return document.materials[index].text("_type") == "_media";
}

}  // namespace voxlume::io::vox
