#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <voxlume/id.hpp>
#include <voxlume/image.hpp>
#include <voxlume/math.hpp>

namespace voxlume {

enum class Wrap { repeat, clamp, mirror };
enum class Channel { red, green, blue, alpha };

/// How a material reads a bitmap. (0, 0) is the bitmap's top left corner and (1, 1) its bottom right.
struct Texture {
  Id<Bitmap> bitmap{};
  Wrap wrap_u = Wrap::repeat, wrap_v = Wrap::repeat;
  bool nearest = false;  ///< Square texels in place of bilinear filtering.
  /// A mesh's (u, v) reads the bitmap at `u * u_axis + v * v_axis + offset`.
  Float2 u_axis{1, 0}, v_axis{0, 1}, offset{};
  /// Reads `Mesh::second_uvs`, where the mesh has them. On voxels it makes the bitmap a strip of six faces,
  /// toward -X, +X, -Y, +Y, -Z and +Z; otherwise each face shows all of it.
  bool second_uvs = false;
  /// On a number: the channel that is read, as it is stored, and the factors that 0 and 255 stand for.
  Channel channel = Channel::red;
  float low = 0, high = 1;
  bool compress = false;  ///< Keeps it block-compressed, in an eighth of the memory or a quarter with alpha.

  bool operator==(const Texture&) const = default;
};

struct Material;

/// One of the materials that a blend is made of.
struct Layer {
  Id<Material> material{};
  float weight = 1;  ///< Its share is this over the sum of the weights at that place.
  Texture weight_texture{};

  bool operator==(const Layer&) const = default;
};

/// One layered model: a coat, over a sheen, over metal, glass, or a gloss on a diffuse base. The default is
/// Lambertian, and `material_preset` gives the usual types. Surfaces reflect on both sides.
struct Material {
  static constexpr std::size_t most_layers = 4;

  std::string name{};
  Color color{0.8f, 0.8f, 0.8f};  ///< Albedo; a metal's reflectance; the tint of each refraction.
  float roughness = 0.3f;         ///< GGX alpha is its square.
  float metallic = 0;
  float specular = 0;  ///< Strength of the dielectric reflection over the diffuse base.
  float transmission = 0;
  float ior = 1.5f;
  bool thin = false;  ///< A sheet: its glass bends no light, and its subsurface light comes out behind.
  Color emission{};   ///< Radiance.
  /// Otherwise only the front emits: the side from which a triangle's corners run anticlockwise.
  bool emit_both_sides = true;
  float opacity = 1;       ///< Share of the surface that is there. Meshes only.
  float alpha_cutoff = 0;  ///< Above 0, the surface is whole where opacity reaches this and absent elsewhere.
  bool unlit = false;      ///< Shows `color` as its radiance, and reflects nothing.

  float diffuse_roughness = 0;    ///< From Lambert to Oren and Nayar.
  Color specular_color{1, 1, 1};  ///< Multiplies what a dielectric reflects head on.
  /// A metal's complex index. With a `metal_k`, the metal reflects by Fresnel's equations, times `color`.
  Color metal_eta{1, 1, 1}, metal_k{};
  /// Stretches highlights along the direction in which u grows, turned anticlockwise. Not on glass.
  float anisotropy = 0, anisotropy_degrees = 0;
  float coat = 0, coat_roughness = 0, coat_ior = 1.5f;
  float sheen = 0, sheen_roughness = 0.5f;
  Color sheen_color{1, 1, 1};
  float iridescence = 0, film_ior = 1.3f, film_nanometers = 400;
  float subsurface = 0;  ///< Share of the diffuse light that travels under the surface, or through a sheet.
  Color subsurface_distance{0.1f, 0.1f, 0.1f};  ///< The d of Burley's profile, in the scene's units.

  // Inside glass that is not thin. With an `ior` of 1 it has no surface in air, as a cloud has none.
  Color attenuation_color{1, 1, 1};  ///< What is left of white after `attenuation_distance`.
  float attenuation_distance = 1;
  float scattering = 0;             ///< Collisions for each unit of length.
  Color scattering_color{1, 1, 1};  ///< What is left of white after each.
  float scattering_anisotropy = 0;  ///< The mean cosine of the turn: above 0 is forward.
  std::optional<float> abbe{};      ///< The lower, the more it parts colours.
  int priority = 0;                 ///< Where solids overlap, the highest is there; of equals, the inner.

  Texture color_texture{};               ///< sRGB, multiplies `color`; its alpha multiplies `opacity`.
  bool ignore_texture_alpha = false;     ///< Leave `opacity` alone, whatever the texture's and mesh's alpha.
  Texture emission_texture{};            ///< sRGB, multiplies `emission`.
  Texture roughness_metallic_texture{};  ///< Linear; green multiplies `roughness` and blue `metallic`.
  /// In tangent space: red is along u, and green toward the top of the bitmap. A scale multiplies both.
  Texture normal_texture{}, coat_normal_texture{};
  float normal_scale = 1, coat_normal_scale = 1;
  Texture anisotropy_direction_texture{};  ///< Red and green are a direction, as in a normal map.
  /// Each multiplies the parameter that it is named after, one of `textured_parameters`. Colours are sRGB.
  std::map<std::string, Texture, std::less<>> textures{};

  /// With any, the material is their blend, and its other members are unused. A layer is not itself a blend.
  std::vector<Layer> layers{};

  bool operator==(const Material&) const = default;

  /// Calls `visit` with each `Texture` of `material`, which may be const.
  template <class Self, class Visit>
  static void each_texture(Self& material, Visit visit) {
    for (auto* texture :
         {&material.color_texture, &material.emission_texture, &material.roughness_metallic_texture,
          &material.normal_texture, &material.coat_normal_texture, &material.anisotropy_direction_texture})
      visit(*texture);
    for (auto& named : material.textures) visit(named.second);
    for (auto& layer : material.layers) visit(layer.weight_texture);
  }
};

/// The keys that `Material::textures` takes: every parameter of the surface that has no member for its
/// texture.
std::span<const std::string> textured_parameters();

/// Starting values by name, such as "plastic", "gold" or "fabric". Throws `Error` at an unknown name.
Material material_preset(std::string_view name);
std::span<const Material> material_presets();

}  // namespace voxlume
