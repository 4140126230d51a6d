/// The parameters of the passes that denoise, compose and upscale.
#pragma once

#include "layout/camera.hpp"
#include "layout/picture.hpp"

namespace voxlume::layout {

/// How wide a pixel is at a point, which is the measure of whether two points lie on one surface.
struct Footprint {
  Triple eye;
  float width, angle;
};

/// Colour, the variance of one frame's luminance, a short history of luminance, and the frames behind it all.
enum HistoryChannel : std::int32_t { history_variance = 3, history_recent, history_length, history_channels };

struct Accumulation {
  Footprint footprint;
  float longest, recent;   ///< In frames.
  float longest_mirrored;  ///< For a smooth reflection that slides over its surface.
  float nudge_x, nudge_y;  ///< Toward where the last frame's jitter saw what this one does.
  bool camera_moved;
  bool drifts;
  bool mirrors;  ///< A sample's fourth channel is how far it moves like an image, or negative.
};

struct Steadying {
  float recent;
  float deviations;  ///< How far the long history may stray from the short one's neighbourhood; 0 for any.
};

struct Blur {
  Footprint footprint;
  std::int32_t step;
  float deviations;      ///< At which a difference in luminance is taken for detail.
  bool glossy;           ///< Roughness limits the blur.
  float strictness = 4;  ///< 1 over the versine at which normals are too unlike.
};

struct Rationing {
  float least;  ///< Of the chances.
  float noise;  ///< The relative deviation at which every bounce is traced.
};

struct Composition {
  bool specular, glass, lamp_edges;
};

enum class Shown : std::int32_t { color, depth, ids, motion, normal, number };

struct Showing {
  Shown what;
  float scale;
};

/// The rays for a pixel of the film that an edge may cross.
inline constexpr int edge_sample_bits = 2, edge_samples = 1 << edge_sample_bits;
/// The marks of such a pixel, and of one that is only near an edge.
inline constexpr float mark_crossed = 2, mark_beside = 1;

/// A pixel of the film near an edge has a colour with alpha, and a mark, which elsewhere is 0.
enum EdgeChannel : std::int32_t { edge_mark = 4, edge_channels };

struct Edging {
  Camera camera;  ///< At the traced size.
  Footprint footprint;
  Picture hits;            ///< What the `Edges` stage has found.
  float scale_x, scale_y;  ///< Traced pixels for each of the film's.
  float jitter_x, jitter_y;
  float white;
  std::int32_t channels;  ///< 4 with alpha.
  bool has_routes;
};

/// Of a traced pixel's surroundings: the least and most of four channels, and the motion and depth of the
/// nearest.
enum SurveyChannel : std::int32_t {
  survey_least = 0,
  survey_most = 4,
  survey_motion = 8,
  survey_depth = 10,
  survey_channels
};

/// What the upscaler keeps beside a colour: the weight of its samples, and the nearest depth.
enum UpscaledChannel : std::int32_t { upscaled_weight, upscaled_depth, upscaled_state };

struct Upscaling {
  std::int32_t channels;   ///< 4 with alpha.
  std::int32_t filter;     ///< A `Filter`.
  float scale_x, scale_y;  ///< Traced pixels for each of the film's.
  float jitter_x, jitter_y;
  float filling;  ///< The weight of a blend of the four nearest samples, for pixels that have none of their
                  ///< own.
  float most_weight_still, most_weight_moving;
  float sharpness;  ///< 1 for the filter as it is.
  float trust;      ///< The share that a history keeps of what is beyond the range of this frame.
  float parallax;   ///< How many traced pixels the eye's move shifts a point at distance 1.
  float limit;      ///< Of the light that has been tamed.
  bool splits, reacts, has_edges, has_routes;
  bool clamps;  ///< Otherwise nothing has moved or changed.
};

}  // namespace voxlume::layout
