/// Lights as kernels read them.
#pragma once

#include "layout/basic.hpp"

namespace voxlume::layout {

enum LampKind : std::int32_t { lamp_triangle, lamp_face, lamp_sphere, lamp_point };
inline constexpr int lamp_material_shift = 2;

/// Something in the scene that emits.
struct alignas(16) Lamp {
  Triple corner;      ///< Or centre.
  std::int32_t bits;  ///< Its kind, and above that its material.
  Triple edge_a;      ///< A sphere's radius is its x; a point's intensity.
  float chance;       ///< Its share of all lamps' power.
  /// A point shines in direction w with the square of `saturate(dot(edge_b, w) + offset)`.
  Triple edge_b;
  std::int32_t triangle;  ///< Or the bits of a point's offset.
};

/// Walker's alias method: a slot keeps its own item with this probability.
struct alignas(16) AliasSlot {
  float keep;
  std::int32_t alias;
};

/// Four groups of lamps. A group that is not there has no power.
struct LampNode {
  struct alignas(16) Group {
    Triple center;
    std::int32_t power_and_radius;  ///< The high halves of two floats.
  } groups[4];
  /// Of each group, a signed byte for each part of an axis and one for a spread, in 127ths: no lamp's normal
  /// is farther from the axis than that.
  alignas(16) std::int32_t cones[4];
  alignas(16) std::int32_t links[4];  ///< A node, or the complement of a lamp.
};

struct Lamps {
  const Lamp* lamps;
  const AliasSlot* slots;
  const LampNode* nodes;
  std::int32_t count;
  bool by_tree;
  bool points_only;             ///< The others give no light.
  bool painted;                 ///< Some triangle among them has a texture or cut-outs.
  std::int32_t candidate_bits;  ///< A lamp is resampled from 2^bits candidates.
  float density;                ///< Of samples chosen by power, per unit area and unit of luminance.
  float reach;                  ///< Within about this distance, the tree prefers a lamp for being near.
};

/// A directional light.
struct alignas(16) Beam {
  Triple toward;
  Triple weight;  ///< Its irradiance over the chance that it is chosen among beams.
};

struct alignas(16) MapTexel {
  Triple radiance;
  float density;  ///< Of samples, per unit area of the whole map.
};

/// How a square of a map's cells is sampled by quarters.
struct alignas(16) MapSplit {
  float left, top_if_left, top_if_right;
};

/// Radiance by longitude and latitude. A cell lies between the centres of four texels.
struct Map {
  const MapTexel* texels;
  const MapSplit* splits;  ///< Level by level from the coarsest, each in rows.
  std::int32_t width, height, levels;
  Triple over_white;  ///< 1 over the radiance of a white floor under it.
  float turns;        ///< Of its middle from -Z, anticlockwise as seen from above.
};

/// Light from beyond the scene.
struct Sky {
  Map map;      ///< Without width, white.
  Triple tint;  ///< Multiplies the map.
  Triple sun_direction, sun_radiance;
  float sun_versine;  ///< 1 - cos of its angular radius.
  const Beam* beams;
  const AliasSlot* beam_slots;
  std::int32_t beam_count;
  float sun_chance, map_chance, beam_chance;  ///< Of a sample. They sum to 1, unless all are 0.
};

}  // namespace voxlume::layout
