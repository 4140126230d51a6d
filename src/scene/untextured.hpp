/// Materials as they look from afar.
#pragma once

#include <array>

#include <voxlume/scene.hpp>

#include "scene/srgb.hpp"

namespace voxlume {

/// The material itself, the default one for no id, or the heaviest layer of a blend.
inline const Material& main_layer(const Scene& scene, Id<Material> id) {
  static const Material usual;
  if (!id) return usual;
  const Material& material = scene.get(id);
  if (material.layers.empty()) return material;
  return main_layer(scene, std::ranges::max_element(material.layers, {}, &Layer::weight)->material);
}

/// What a texel multiplies a number by.
inline float factor_of(const Texture& texture, Rgba8 texel) {
  const float level = std::array{texel.r, texel.g, texel.b, texel.a}[static_cast<int>(texture.channel)];
  return texture.low + (texture.high - texture.low) * level / 255;
}

/// The textures that multiply "roughness", "metallic", "transmission" or "opacity".
inline std::vector<Texture> textures_of(const Material& material, std::string_view parameter) {
  std::vector<Texture> found;
  if (const auto own = material.textures.find(parameter); own != material.textures.end())
    found.push_back(own->second);
  if (parameter == "roughness" || parameter == "metallic") {
    Texture& shared = found.emplace_back(material.roughness_metallic_texture);
    shared.channel = parameter == "roughness" ? Channel::green : Channel::blue;
  }
  std::erase_if(found, [](const Texture& texture) { return !texture.bitmap; });
  return found;
}

/// The main layer, with the means of its textures in their place. Of a voxel's six faces the top counts.
inline Material untextured(const Scene& scene, Id<Material> id, bool on_voxels = false) {
  const auto mean = [&](const Texture& texture, const auto& value_of) {
    if (!texture.bitmap) return Color{1, 1, 1};
    const Bitmap& bitmap = scene.get(texture.bitmap);
    const bool strip = on_voxels && texture.second_uvs && bitmap.width >= 6;
    const int width = strip ? bitmap.width / 6 : bitmap.width, left = strip ? 3 * width : 0;
    Double3 sum;
    double weight = 0;
    for (int y = 0; y < bitmap.height; y += 1 + bitmap.height / 67) {
      for (int x = 0; x < width; x += 1 + width / 67) {
        const Rgba8 texel = bitmap.at(left + x, y);
        const double share = texel.a + 1e-3;
        sum = sum + Double3(value_of(texel)) * share;
        weight += share;
      }
    }
    return Color(sum / weight);
  };
  const Material& source = main_layer(scene, id);
  Material material = source;
  material.color = material.color * mean(source.color_texture, linear_of);
  material.emission = material.emission * mean(source.emission_texture, linear_of);
  for (const auto& [name, number] : {std::pair{"roughness", &material.roughness},
                                     {"metallic", &material.metallic},
                                     {"transmission", &material.transmission}}) {
    for (const Texture& texture : textures_of(source, name))
      *number =
          std::min(*number * mean(texture, [&](Rgba8 t) { return Color{factor_of(texture, t)}; }).x, 1.0f);
  }
  material.textures.clear();
  Material::each_texture(material, [](Texture& texture) { texture = {}; });
  return material;
}

}  // namespace voxlume
