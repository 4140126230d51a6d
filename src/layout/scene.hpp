/// A scene as kernels read it. Records are whole rows of 16 bytes, so that lanes can gather them.
#pragma once

#include <cstddef>

#include "layout/lights.hpp"
#include "layout/material.hpp"
#include "layout/voxels.hpp"

namespace voxlume::layout {

struct alignas(16) Vertex {
  Triple position;
  std::int32_t normal;  ///< Octahedral, two signed halves; `no_normal` for a flat face.
};
inline constexpr std::int32_t no_normal = INT32_MIN;

struct alignas(16) VertexPaint {
  float u, v;
  std::int32_t red_green, blue_alpha;  ///< Linear, 16 bits each.
};

struct alignas(16) VertexDetail {
  float second_u, second_v;
  std::int32_t tangent;  ///< As a normal.
  float handedness;
};

enum TriangleBits : std::int32_t {
  triangle_material = (1 << 24) - 1,
  triangle_painted = 1 << 24,  ///< Its `VertexPaint` matters.
  triangle_cutout = 1 << 25,
  triangle_oriented = 1 << 26,  ///< It needs a tangent.
  triangle_tangents = 1 << 27,  ///< Its `VertexDetail` has them.
  triangle_second_uvs = 1 << 28,
  triangle_fades = 1 << 29,  ///< Its vertices have alphas.
  triangle_detailed = triangle_tangents | triangle_second_uvs,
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
  std::int32_t in_lamps;  ///< Not 0 if what it emits is among the scene's lamps.
};

/// Takes a point of an instance to where it was before the scene's last update.
struct alignas(16) Motion {
  Affine to_previous;
};

/// Every table has at least one entry, which lanes with nothing to look up read.
struct Scene {
  const std::byte* bvh;
  std::int32_t root;
  bool tiny;  ///< So few primitives that any rays are best traced as packets.
  const Instance* instances;
  const Vertex* vertices;
  const VertexPaint* paint;
  const VertexDetail* details;
  const Triangle* triangles;
  const Sphere* spheres;
  std::int32_t loose_spheres;  ///< The first so many are in no tree.
  Voxels voxels;
  const Material* materials;
  const Texture* textures;
  const TextureLevel* texture_levels;
  const std::int32_t* texels;
  const AlbedoTables* albedo;
  Lamps lamps;
  bool rounds_levels;  ///< A texture is read at its nearest level, and not at one of two by chance.
  bool has_veils;      ///< A ray hits a triangle that is partly there, and does not pass it by chance.
  bool has_solids;     ///< Some material in use is glass with an inside.
  bool has_ground;
  float ground_height;
  Triple ground_color;
  bool has_motion;  ///< Otherwise the motions are not read.
  const Motion *instance_motions, *grid_motions;
};

}  // namespace voxlume::layout
