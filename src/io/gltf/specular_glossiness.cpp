#include "io/gltf/specular_glossiness.hpp"

#include <algorithm>
#include <array>

#include "io/linked_files.hpp"

namespace voxlume::io::gltf {
namespace {

constexpr float dielectric_reflectance = 0.04f;

struct Converted {
  Color color;
  float metallic = 0;
};

/// Solves diffuse = color (1 - metallic) 0.96 / (1 - specular) and specular = mix(0.04, color, metallic).
Converted convert(Color diffuse, Color specular) {
  constexpr float f = dielectric_reflectance;
  if (luminance(specular) <= f) return {diffuse, 0};
  const Color base = diffuse * ((1 - max_component(specular)) / (1 - f));
  const float b = luminance(base) + luminance(specular) - 2 * f, c = f - luminance(specular);
  const float metallic = std::clamp((std::sqrt(b * b - 4 * f * c) - b) / (2 * f), 0.0f, 1.0f);
  // The sum of color (1 - metallic) and color metallic, which needs no division by either share.
  return {min({1, 1, 1}, max({}, base + specular - Color{f, f, f} * (1 - metallic))), metallic};
}

Color decode(Rgba8 texel) {
  static const auto linear = [] {
    std::array<float, 256> table{};
    for (int i = 0; i < 256; ++i) table[i] = srgb_to_linear(static_cast<float>(i) / 255);
    return table;
  }();
  return {linear[texel.r], linear[texel.g], linear[texel.b]};
}

std::uint8_t to_byte(float v) { return static_cast<std::uint8_t>(std::lround(255 * v)); }

std::uint8_t to_srgb(float v) {
  return to_byte(v <= 0.0031308f ? 12.92f * v : 1.055f * std::pow(v, 1 / 2.4f) - 0.055f);
}

}  // namespace

Material convert_specular_glossiness(const Value& extension, Textures& textures, Scene& scene) {
  const auto color = [&](std::string_view key) {
    return Color(min({1, 1, 1}, max({}, extension[key].vector({1, 1, 1}))));
  };
  const auto share = [](const Value& value) {
    return static_cast<float>(std::clamp(value.number(1), 0.0, 1.0));
  };
  const Color diffuse = color("diffuseFactor"), specular = color("specularFactor");
  const float glossiness = share(extension["glossinessFactor"]);
  const Value diffuse_info = extension["diffuseTexture"],
              specular_info = extension["specularGlossinessTexture"];

  Material material{.specular = std::min(1.0f, luminance(specular) / dielectric_reflectance),
                    .opacity = share(extension["diffuseFactor"].at(3))};
  if (textures.bitmap(specular_info).pixels.empty()) {
    const Converted converted = convert(diffuse, specular);
    material.color = converted.color;
    material.metallic = converted.metallic;
    material.roughness = 1 - glossiness;
    material.color_texture = textures.texture(diffuse_info);
    return material;
  }

  const auto bake = [&](const auto& texel_of) {
    Texture texture = textures.mapping(diffuse_info ? diffuse_info : specular_info);
    texture.bitmap = scene.add(
        combine_bitmaps(textures.bitmap(diffuse_info), textures.bitmap(specular_info), [&](Rgba8 d, Rgba8 s) {
          return texel_of(convert(decode(d) * diffuse, decode(s) * specular), d.a, s.a);
        }));
    return texture;
  };
  material.color = {1, 1, 1};
  material.roughness = material.metallic = 1;
  material.color_texture = bake([](Converted texel, std::uint8_t alpha, std::uint8_t /*gloss*/) {
    return Rgba8{to_srgb(texel.color.x), to_srgb(texel.color.y), to_srgb(texel.color.z), alpha};
  });
  material.roughness_metallic_texture =
      bake([&](Converted texel, std::uint8_t /*alpha*/, std::uint8_t gloss) {
        return Rgba8{0, to_byte(1 - glossiness * static_cast<float>(gloss) / 255), to_byte(texel.metallic)};
      });
  return material;
}

}  // namespace voxlume::io::gltf
