/// Materials and textures as kernels read them.
#pragma once

#include "layout/basic.hpp"

namespace voxlume::layout {

enum TextureBits : std::int32_t {
  texture_clamp_u = 1,
  texture_mirror_u = 2,
  texture_clamp_v = 4,
  texture_mirror_v = 8,
  texture_nearest = 16,
  texture_srgb = 32,
  texture_second_uvs = 64,
  texture_bc1 = 128,
  texture_bc3 = 256,
  texture_channel_shift = 12,  ///< Two bits: the channel, where one number is read.
  texture_levels_shift = 16,   ///< The number of its last level.
};

/// Texture 0 is white, and stands for none.
struct alignas(16) Texture {
  std::int32_t first_level, bits;
  /// A byte for each channel: one more than the word of `Lobes` that it multiplies, or 0.
  std::int32_t targets;
  float texels_per_uv;
  float u_from_u, u_from_v, u_offset, low;
  float v_from_u, v_from_v, v_offset, high;  ///< A normal map's `high` is its scale.
};

/// Rows of texels, or of 4x4 blocks.
struct alignas(16) TextureLevel {
  std::int32_t first_word, width, height;
};

/// What the BSDF reads beside the colour, in plain numbers or in lanes. See `voxlume::Material`.
template <class Number, class Color>
struct alignas(16) alignas(Number) Lobes {
  Number roughness, metallic, specular, transmission, ior, diffuse_roughness, anisotropy, anisotropy_degrees;
  Number coat, coat_roughness, coat_ior, sheen, sheen_roughness, iridescence, film_ior, film_nanometers;
  Number subsurface;
  Color specular_color, sheen_color, subsurface_distance, metal_eta, metal_k;
};

enum MaterialBits : std::int32_t {
  material_layered = 1,  ///< Not Lambertian.
  material_thin = 2,
  material_emits = 4,
  material_emits_behind = 8,
  material_unlit = 16,
  material_textured = 32,  ///< In any way.
  material_oriented = 64,  ///< Needs a tangent.
  material_second_uvs = 128,
  material_cutout = 256,
  material_transmits = 512,
  material_solid = 1024,  ///< Glass with an inside.
  material_subsurface = 2048,
  material_blend = 4096,           ///< It also has its layers' bits.
  material_reflects = 8192,        ///< It has a lobe that depends on the view.
  material_ignores_alpha = 16384,  ///< That of a mesh's vertices.
  material_around_lamp = 32768,    ///< Glass that some lamp is inside.
};

/// A medium is the index of the solid material that fills it, with its priority above. 0 is the air.
inline constexpr int medium_priority_shift = 24;
inline constexpr std::int32_t medium_material = (1 << medium_priority_shift) - 1;

/// In parts, of which a lane reads only those that `bits` call for.
struct Material {
  struct alignas(16) Base {
    Triple color;
    std::int32_t bits;
  } base;
  struct alignas(16) Emission {
    Triple radiance;
    float densest;  ///< The most, per unit area, that its lamps are taken to be sampled; 0 if they are not.
  } emission;
  struct alignas(16) Maps {
    std::int32_t color, emission;
    std::int32_t first_for_lobes, end_for_lobes;
  } maps;
  struct alignas(16) Optics {
    float ior, dispersion;  ///< The second is (ior - 1) over the Abbe number. An ior of 0 fills nothing.
    std::int32_t medium;
  } optics;
  Lobes<float, Triple> lobes;
  struct alignas(16) Directions {
    std::int32_t normal, coat_normal, anisotropy;
  } directions;
  struct alignas(16) Cover {
    float opacity, alpha_cutoff;
    std::int32_t first_texture, end_texture;
  } cover;
  struct alignas(16) Interior {
    Triple absorption;
    float scattering;
  } interior;
  struct alignas(16) Collision {
    Triple albedo;
    float anisotropy;
  } collision;
  struct alignas(16) Layer {
    float weight;
    std::int32_t texture;
    std::int32_t first, count;  ///< A blend's layers; any other material is its own.
  } layer;
};

/// How much of the light from one direction a lobe scatters, in rows of four numbers.
/// `kernel/bsdf/albedo.hpp` gives the axes.
struct alignas(16) AlbedoTables {
  static constexpr int cosines = 48, roughnesses = 32, indices = 36, anisotropies = 12;
  using Slice = float[roughnesses][cosines][4];
  Slice isotropic[indices], anisotropic[anisotropies], sheen;
};

}  // namespace voxlume::layout
