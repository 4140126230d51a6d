/// The settings of one frame as kernels read them.
#pragma once

#include "layout/camera.hpp"
#include "layout/lights.hpp"

namespace voxlume::layout {

struct Fog {
  float density, bottom, top, anisotropy;
  Triple albedo;
};

/// What a sample adds to the four columns of its pixel.
enum class Pass : std::int32_t {
  light,         ///< Radiance, and the share that is left clear.
  under_ground,  ///< The same, where the camera sees through the ground.
  ground_only,   ///< The same, where all that the camera sees but the ground is left clear.
  albedo,
  normal,
  center,  ///< At the pixel's centre: depth, the hit's source, and its primitive's high and low 16 bits.
};

inline constexpr int media_depth = 4;

enum class Filter : std::int32_t { box, tent, gaussian };

struct Frame {
  Camera camera;
  Sky sky;
  Filter filter;
  std::int32_t bounces;
  std::uint32_t seed;
  float indirect_limit;  ///< The most that one indirect sample may add.
  float faint_light;     ///< After a bounce, shadow rays that would bring less than this play roulette.
  float least_albedo;    ///< So that light can be divided by it.
  float caustic_alpha;   ///< The least GGX alpha after a diffuse bounce.
  /// How many surfaces a shadow ray may pass. It is exact for those that are absent or have no face.
  std::int32_t shadow_crossings;
  /// They also pass flat glass, in a straight line. Otherwise light gets through it only as caustics:
  /// unbiased, but far noisier.
  bool shadows_cross_glass;
  Pass pass;
  bool transparent, mipmaps;
  bool ground_is_map;  ///< After a bounce, the ground has the colours of the map behind it.
  bool has_media;      ///< Fog, or a solid that absorbs or scatters.
  bool fog_light;      ///< Rays gather the light that fog scatters into them.
  Fog fog;
  std::int32_t camera_media[media_depth];
};

inline constexpr int tile_side = 16;
inline constexpr int tile_pixels = tile_side * tile_side;

/// Some samples of a square of pixels.
struct Tile {
  std::int32_t x, y, width, height;
  std::int32_t first_sample, sample_count;
};

/// The four columns of a `Pass` for each pixel, row by row, and one more row that idle lanes add to.
struct alignas(64) TileSums {
  float rows[tile_pixels + 1][4];
};

}  // namespace voxlume::layout
