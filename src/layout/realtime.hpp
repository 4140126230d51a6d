/// What the stages of a real-time frame read and write.
#pragma once

#include "layout/camera.hpp"
#include "layout/picture.hpp"
#include "layout/view.hpp"

namespace voxlume::layout {

/// The stages that trace rays or read the scene, in their order.
#define VOXLUME_STAGES(X, with) \
  X(Visibility, with)           \
  X(CacheUpdate, with)          \
  X(Presampling, with)          \
  X(DirectReuse, with)          \
  X(Shading, with)              \
  X(IndirectReuse, with)        \
  X(Glass, with) X(LampEdges, with) X(Edges, with) X(Viewing, with) X(TexelLighting, with)

#define VOXLUME_ENUMERATOR(name, with) name,
enum class Stage : std::int32_t { VOXLUME_STAGES(VOXLUME_ENUMERATOR, ) };
#undef VOXLUME_ENUMERATOR

/// The most rows of four numbers that a stage keeps for each pixel while its rays are traced.
inline constexpr int most_stage_rows = 16;

/// How a pixel's ray came to its surface.
enum Route : std::int32_t {
  route_detour = 1,   ///< Through mirrors, glass or fog: its last leg is stored.
  route_frosted = 2,  ///< The surface is left to the glass stage.
  route_branch = 4,   ///< Has its first side branch; the next bit is for the second.
  route_front = 16,   ///< There is glass in front.
};

/// A ray and what its path carries, in channels.
inline constexpr int leg_channels = 16;
/// The glass stage runs once for each: two branches off the way to the surface, and samples of frosted glass.
inline constexpr int side_branches = 2, frosted_sample_bits = 2;

inline constexpr int lamp_edge_samples = 8;

/// No rougher metal is followed as a mirror.
inline constexpr float mirror_roughness = 0.045f;

/// One path in each square of this many pixels feeds the cache.
inline constexpr int cache_path_spacing = 7;
inline constexpr int cache_slots = 1 << 16;
/// In the cache's sums, radiance counts in this many parts of white.
inline constexpr float cache_quanta = 1 << 20;

struct Cache {
  bool on;
  bool counts_bounces;  ///< So few are allowed that light after each has its own cells.
  /// A cell is the power of two next under `cell_width + distance * cell_angle`.
  float cell_width, cell_angle;
};

/// How the cache takes in a frame's samples.
struct CacheAging {
  float decay;  ///< What is left of the weight of older ones.
  float most_idle_frames;
  float white;
};

/// Each square of pixels has its own pool of light samples.
inline constexpr int pool_side = 16, pool_size = 128;
inline constexpr int reservoir_words = 16;

enum class Light : std::int32_t { all, direct, indirect, cache };

struct Realtime {
  std::int32_t columns, rows;  ///< Of the stage's work.
  std::int32_t frame, branch;
  Camera last_camera;
  float jitter_x, jitter_y;
  float white;       ///< The radiance of the brighter parts of the picture.
  float cone_share;  ///< Of a pixel, for mip levels.
  bool detours;      ///< The scene has mirrors, glass or fog.
  bool layered;      ///< It has more than Lambertian surfaces.
  bool glass, restir_di, restir_gi;
  bool unbiased;
  bool thins_bounces;
  float most_confidence;  ///< Of the last frame's reservoirs.
  Light light;
  Cache cache;

  struct Pictures {
    Picture depth, ids, motion;  ///< The visibility buffer.
    /// With detours: each pixel's `Route`, its last leg and then its side branches, and what is in front.
    Picture route, legs, front_normal;
    Picture front_position;  ///< And its distance, if it is a flat mirror.
    Picture front_motion;    ///< And that of a point twice as far away.
    Picture emitted;         ///< And alpha.
    Picture position, normal, albedo, gloss_albedo;
    Picture drift;         ///< How far along its normal the surface was in the last frame.
    Picture image_motion;  ///< Of a point twice as far away.
    Picture diffuse, specular, glass;
    Picture bounce_chance;  ///< That a diffuse bounce from the stored surface is traced, if they are thinned.
    Picture lamp_edges;     ///< What they emit, and 1 where they are.
    Picture edge_marks;     ///< At the film's size.
    Picture edge_hits;      ///< An `EdgeHit` for each sample of each of those.
    Picture lit;            ///< ReSTIR DI's direction, weight and pdf.
    Picture fresh;          ///< ReSTIR GI's new sample: place, normal, radiance, weight.
    // Tables, each one long row.
    Picture pools, reservoirs, last_reservoirs;
    Picture cache_keys, cache_claims, cache_light, cache_sums;
  } pictures;

  View view;
};

}  // namespace voxlume::layout
