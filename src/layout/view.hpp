/// What the stages of the texel and direct modes read and write.
#pragma once

#include "layout/denoise.hpp"
#include "layout/lights.hpp"
#include "layout/picture.hpp"

namespace voxlume::layout {

/// A page is 2x2 texels, which fill one cache line. Its name may be in any slot of one bucket.
inline constexpr int page_texels = 4, bucket_slots = 16;

/// Light on surfaces. Each table is one long row.
struct TexelStore {
  Picture names, stamps;  ///< Of each slot: its page's name or 0, and the frame that last saw it.
  /// Of each texel: irradiance over pi as it is shown, and `epoch << 16 | samples`. A second channel has the
  /// means of its own samples, and of their squares.
  Picture light;
  Picture owners;  ///< Of each texel: one more than the anchor that it is traced from in this frame, or 0.
  std::int32_t buckets;
  std::int32_t resolution_bits;
  Footprint least_size;  ///< Of a texel.
  std::int32_t epoch;    ///< A texel of another may hold light from before an edit.
};

/// A pixel waits for so many texels: one each for what glass lets through and what it reflects.
inline constexpr int texel_layers = 2;
inline constexpr int anchor_words = 12, most_places = 8;

/// What an anchor's texel does with its old light.
enum TexelNeed : std::int32_t { texel_adds, texel_checks, texel_starts };

/// Which of the visible texels get samples in this frame.
struct TexelRequests {
  float eagerness;  ///< One with n samples gets more with a chance of this over n.
  std::int32_t most_samples;
  std::int32_t tile_bits, tiles_across;  ///< Old light is checked by squares of the picture.
  std::int32_t check_period;             ///< Each square has its turn once in so many frames.
  std::int32_t place_count;
  Box places[most_places];  ///< What was edited since the last frame.
  Picture anchors;          ///< For each layer of each pixel: where on a texel it looks.
  Picture list;             ///< The texels.
  Picture count;            ///< Two words: how many there are, and whether a page found no room.
};

/// Of the passes over the listed texels.
struct TexelMerging {
  TexelStore store;
  TexelRequests requests;
  std::int32_t width, layer_bits;  ///< Of the picture.
  std::int32_t relit_epoch;        ///< The last that began with a change of the lights themselves.
  float white;
};

struct TexelSweep {
  TexelStore store;
  std::int32_t first_bucket, end_bucket;
  std::int32_t most, kept;  ///< A bucket with more pages than the first is left with the second.
};

struct TexelComposition {
  TexelStore store;
  std::int32_t layers;
  float share;  ///< Of this frame in the picture.
};

/// The most parallel lights, each of which has a queue of shadow rays.
inline constexpr int most_suns = 3;

struct Daylight {
  /// The radiance of a white surface that faces -X, +X, -Y, +Y, -Z and +Z.
  Triple ambient[6];
  Triple glow;  ///< The mean radiance from all sides, which is what fog scatters.
  std::int32_t sun_count;
  Beam suns[most_suns];
  float openness;  ///< 0 where the eye is sealed off from the sky.
};

struct View {
  bool texels;  ///< Otherwise light is direct.
  bool lighting, shadows, reflections;
  bool guides;  ///< Depth and motion are wanted.
  bool jitters;
  float film_u, film_v;  ///< Where the filter is sampled if it does.
  float share;           ///< Of this frame in a direct picture.
  float fade_distance;   ///< Or `far_away`.
  Daylight daylight;
  TexelStore store;
  TexelRequests requests;
  std::int32_t layers;
  Picture color;    ///< And alpha.
  Picture waiting;  ///< For each layer: one more than its texel or 0, and the weight of that light.
  Picture samples;  ///< Of light: a column for each request.
};

}  // namespace voxlume::layout
