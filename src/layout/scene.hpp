/// A scene as kernels read it. Records are whole rows of 16 bytes, so that lanes can gather them.
#pragma once

#include <cstddef>

#include "layout/basic.hpp"
#include "layout/voxels.hpp"

namespace voxlume::layout {

struct alignas(16) Vertex {
  Triple position;
  std::int32_t normal;  ///< Octahedral, two signed halves; `no_normal` for a flat face.
};
inline constexpr std::int32_t no_normal = INT32_MIN;

struct alignas(16) VertexPaint {
  float u, v;
  std::int32_t red_green, blue;  ///< Linear, 16 bits each.
};

enum TriangleBits : std::int32_t {
  triangle_material = (1 << 28) - 1,
  triangle_painted = 1 << 28,  ///< Its `VertexPaint` matters.
  triangle_cutout = 1 << 29,
};

struct alignas(16) Triangle {
  std::int32_t a, b, c;  ///< Anticlockwise from the front.
  std::int32_t bits;
};

struct alignas(16) Sphere {
  Triple center;
  float radius;
  std::int32_t material;
};

/// Instance 0 is the world, whose root holds everything that is not instanced.
struct alignas(16) Instance {
  Affine to_local, to_world;
  std::int32_t root;  ///< A link.
  std::int32_t material;
};

enum TextureBits : std::int32_t {
  texture_clamp_u = 1,
  texture_mirror_u = 2,
  texture_clamp_v = 4,
  texture_mirror_v = 8,
  texture_nearest = 16,
};

struct alignas(16) Texture {
  std::int32_t first_texel, width, height, bits;
  float u_from_u, u_from_v, u_offset, v_from_u, v_from_v, v_offset;
};

enum MaterialBits : std::int32_t {
  material_glossy = 1,  ///< Not Lambertian.
  material_thin = 2,
  material_emits = 4,
  material_emits_behind = 8,
  material_color_texture = 16,
  material_emission_texture = 32,
  material_lobe_texture = 64,
  material_texture_alpha = 128,
  material_cutout = 256,
};

/// In parts, of which a lane reads only those that `bits` call for.
struct Material {
  struct alignas(16) Base {
    Triple color;
    std::int32_t bits;
  } base;
  struct alignas(16) Emission {
    Triple radiance;
    float density;  ///< Per unit area, with which lamps of this material are sampled.
  } emission;
  struct alignas(16) Lobes {
    float roughness, metallic, specular, transmission;
  } lobes;
  struct alignas(16) Extras {
    float ior, opacity, alpha_cutoff;
    std::int32_t textures;  ///< Of colour; those of emission and lobes follow it.
  } extras;
};

enum LampKind : std::int32_t { lamp_triangle, lamp_face, lamp_sphere, lamp_point };

/// Something that emits, other than the sun and sky.
struct alignas(16) Lamp {
  Triple corner;  ///< Or centre.
  std::int32_t kind;
  Triple edge_a;          ///< A sphere's radius is its x; a point's intensity.
  std::int32_t material;  ///< Unused by a point.
  Triple edge_b;          ///< A point's probability is its x.
  std::int32_t triangle;
};

/// Walker's alias method: a slot keeps its own lamp with this probability.
struct alignas(16) LampSlot {
  float keep;
  std::int32_t alias;
};

/// Every table has at least one entry, which lanes with nothing to look up read.
struct Scene {
  const std::byte* bvh;
  std::int32_t root;
  bool tiny;  ///< So few primitives that any rays are best traced as packets.
  const Instance* instances;
  const Vertex* vertices;
  const VertexPaint* paint;
  const Triangle* triangles;
  const Sphere* spheres;
  Voxels voxels;
  const Material* materials;
  const Texture* textures;
  const std::int32_t* texels;
  const Lamp* lamps;
  const LampSlot* lamp_slots;
  std::int32_t lamp_count;
  std::int32_t lamp_candidate_bits;  ///< A lamp is resampled from 2^bits candidates.
  bool has_ground;
  float ground_height;
  Triple ground_color;
};

}  // namespace voxlume::layout
