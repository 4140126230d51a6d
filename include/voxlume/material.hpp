#pragma once

#include <string>

#include <voxlume/id.hpp>
#include <voxlume/image.hpp>
#include <voxlume/math.hpp>

namespace voxlume {

enum class Wrap { repeat, clamp, mirror };

/// How a material reads a bitmap. (0, 0) is the bitmap's top left corner and (1, 1) its bottom right.
struct Texture {
  Id<Bitmap> bitmap{};
  Wrap wrap_u = Wrap::repeat, wrap_v = Wrap::repeat;
  bool nearest = false;  ///< Square texels in place of bilinear filtering.
  /// A mesh's (u, v) reads the bitmap at `u * u_axis + v * v_axis + offset`.
  Float2 u_axis{1, 0}, v_axis{0, 1}, offset{};
};

/// One layered model. The default is Lambertian; `specular` makes plastic, `metallic` metal and
/// `transmission` glass. Surfaces reflect on both sides.
struct Material {
  std::string name{};
  Color color{0.8f, 0.8f, 0.8f};  ///< Albedo; a metal's reflectance; the tint of each refraction.
  float roughness = 0.3f;         ///< GGX alpha is its square.
  float metallic = 0;
  float specular = 0;  ///< Strength of the dielectric reflection over the diffuse base.
  float transmission = 0;
  float ior = 1.5f;
  bool thin = false;  ///< Glass that is a sheet, and bends no light.
  Color emission{};   ///< Radiance.
  /// Otherwise only the front emits: the side from which a triangle's corners run anticlockwise.
  bool emit_both_sides = true;
  float opacity = 1;       ///< Share of the surface that is there. Meshes only.
  float alpha_cutoff = 0;  ///< Above 0, the surface is whole where opacity reaches this and absent elsewhere.

  Texture color_texture{};               ///< sRGB, multiplies `color`; its alpha multiplies `opacity`.
  bool ignore_texture_alpha = false;     ///< Leave `opacity` alone.
  Texture emission_texture{};            ///< sRGB, multiplies `emission`.
  Texture roughness_metallic_texture{};  ///< Linear; green multiplies `roughness` and blue `metallic`.
};

}  // namespace voxlume
