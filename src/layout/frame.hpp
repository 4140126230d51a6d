/// The settings of one frame as kernels read them.
#pragma once

#include "layout/camera.hpp"

namespace voxlume::layout {

struct Sky {
  Triple zenith, horizon, nadir, glow;
  bool has_sun;
  Triple sun_direction, sun_radiance;
  float sun_versine;  ///< 1 - cos of its angular radius.
};

enum class Filter : std::int32_t { box, tent, gaussian };

struct Frame {
  Camera camera;
  Sky sky;
  Filter filter;
  std::int32_t bounces;
  std::uint32_t seed;
  float indirect_limit;  ///< The most that one indirect sample may add.
  float caustic_alpha;   ///< The least GGX alpha after a diffuse bounce.
  /// How many faces of glass a shadow ray may pass, in a straight line. With none, light gets through glass
  /// only as caustics: unbiased, but far noisier.
  std::int32_t shadow_crossings;
};

inline constexpr int tile_side = 16;
inline constexpr int tile_pixels = tile_side * tile_side;

/// Some samples of a square of pixels.
struct Tile {
  std::int32_t x, y, width, height;
  std::int32_t first_sample, sample_count;
};

/// Red, green, blue and a spare for each pixel, row by row, and one more row that idle lanes add to.
struct alignas(64) TileSums {
  float rows[tile_pixels + 1][4];
};

enum class ToneMap : std::int32_t { natural, neutral, agx, aces, reinhard, none };

}  // namespace voxlume::layout
