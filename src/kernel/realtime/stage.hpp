/// What the stages of a real-time frame share. A schedule runs a stage in three steps:
///
/// - `begin(pixel, index, queues)` starts paths and shadow rays for some pixels;
/// - `meet(ray, path, hit, active, depth)` sees each path's hit, and may end the path or point it at another
/// row. What
///   is left goes on exactly as in path mode;
/// - `finish(pixel, index)` turns the pixels' rows into pictures.
///
/// Its first `summed_rows` kinds of rows start at zero.
#pragma once

#include "kernel/picture.hpp"
#include "kernel/realtime/rows.hpp"
#include "layout/realtime.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Visibility and shading take every vertex of a detour for a path's first, so each needs numbers of its own.
VOXLUME_KERNEL Sampler after_bounces(const Sampler& sampler, Int bounces) {
  return {sampler.key + bounces * 0x632be5abu, sampler.reversed_index};
}

/// A stretch of a path that was set aside.
struct Leg {
  Ray ray;
  Vec3 throughput;
  Float cone_width;
  Media media;
  Int state;

  [[nodiscard]] VOXLUME_KERNEL static Leg of(const Ray& ray, const Path& path) {
    return {ray, path.throughput, path.cone_width, path.media, path.state};
  }

  [[nodiscard]] VOXLUME_KERNEL Path into(Path path) const {
    path.throughput = throughput;
    path.cone_width = cone_width;
    path.media = media;
    path.state = state;
    return path;
  }

  /// Of a path that starts as the camera's.
  [[nodiscard]] VOXLUME_KERNEL PathRay resume(const Path& first) const {
    Path path = into(first);
    path.sampler = after_bounces(path.sampler, path.bounces());
    return {ray, path};
  }
};
static_assert(sizeof(Leg) == layout::leg_channels * sizeof(Float));

using layout::route_branch, layout::route_detour, layout::route_front, layout::route_frosted;

/// What a pixel sees.
struct View {
  Ray ray;  ///< Idle where there is nothing to shade.
  Path path;
  Hit hit;
  Mask blank;
};

/// Stands for the sky's distance, with room to be squared.
inline constexpr float sky_distance = 1e15f;

/// How a reflection from `beyond` a flat mirror moves: 0 as the mirror does, and 1 as a point twice as far
/// away.
VOXLUME_KERNEL Float image_share(Float mirror, Float beyond) { return 2.0f * beyond / (mirror + beyond); }

struct Stage {
  static constexpr bool has_paths = false;
  /// Its paths go only where `meet` takes them, and its first rays come from the camera in small squares.
  static constexpr bool is_sight = false;
  /// Its `meet` also takes the queues, for shadow rays, and fills in a `Later`. That goes through each of its
  /// `later_steps` of `resume`, between which a CPU turns to other packets rather than wait for memory.
  static constexpr bool sees_shadows = false;
  /// Neighbouring columns are places far apart.
  static constexpr bool is_scattered = false;
  /// The first rays of its paths lie close together.
  static constexpr bool is_coherent = false;

  const layout::Scene& scene;
  const layout::Frame& frame;
  const layout::Realtime& now;
  Rows rows;

  [[nodiscard]] VOXLUME_KERNEL static int summed_rows() { return 0; }
  VOXLUME_KERNEL void meet(Ray& /*ray*/, Path& /*path*/, const Hit& /*hit*/, Mask /*active*/,
                           int /*depth*/) const {}
  VOXLUME_KERNEL void finish(Pixel /*pixel*/, Int /*index*/) const {}

  [[nodiscard]] VOXLUME_KERNEL const layout::Realtime::Pictures& pictures() const { return now.pictures; }
  [[nodiscard]] VOXLUME_KERNEL Mask inside(Pixel pixel) const { return pixel.x() < now.columns; }

  /// Frames follow one sequence, and within it each square of 4x4 pixels takes 16 samples that are stratified
  /// together, so that filters over time and space both gain (after Ahmed and Wonka 2020).
  [[nodiscard]] VOXLUME_KERNEL Sampler sampler(Int x, Int y) const {
    const Int place = (x & 1) | (y & 1) << 1 | (x & 2) << 1 | (y & 2) << 2;
    return make_sampler(frame.seed, x >> 2, y >> 2, (place ^ (now.frame & 15)) + now.frame * 16);
  }

  [[nodiscard]] VOXLUME_KERNEL Ray ray_through(Int x, Int y) const {
    return camera_ray(frame.camera,
                      {to_float(x) + (0.5f + now.jitter_x), to_float(y) + (0.5f + now.jitter_y)},
                      {0.5f, 0.5f});
  }

  [[nodiscard]] VOXLUME_KERNEL Path path_from(Int x, Int y, Int index) const {
    return camera_path(frame, sampler(x, y), now.cone_share, index);
  }

  [[nodiscard]] VOXLUME_KERNEL Int route_at(Pixel pixel) const {
    return now.detours ? bits_of(Input(pictures().route, pixel)[0]) : 0;
  }

  [[nodiscard]] VOXLUME_KERNEL Leg leg_at(Pixel pixel, int which) const {
    const Input legs(pictures().legs, pixel);
    Leg leg;
    VOXLUME_UNROLL
    for (int i = 0; i < layout::leg_channels; ++i)
      reinterpret_cast<Float*>(&leg)[i] = legs[which * layout::leg_channels + i];
    return leg;
  }

  /// From the visibility buffer.
  [[nodiscard]] VOXLUME_KERNEL View view_at(Pixel pixel, Int index) const {
    const Input ids(pictures().ids, pixel);
    PathRay seen{ray_through(pixel.x(), pixel.y), path_from(pixel.x(), pixel.y, index)};
    Hit hit{Input(pictures().depth, pixel)[0], bits_of(ids[0]), bits_of(ids[1])};
    const Mask blank = seen.ray.t_max < 0.0f;
    const Int route = route_at(pixel);
    if (const Mask detour = has_any(route, route_detour); any(detour)) {
      seen = select(detour, leg_at(pixel, 0).resume(seen.path), seen);
      hit.t = select(detour, seen.ray.t_max, hit.t);
    }
    seen.ray.t_max = select(inside(pixel) & !blank & has_none(route, route_frosted), far_away, -1.0f);
    return {seen.ray, seen.path, hit, blank};
  }

  /// From a point that a ray has hit to where that was in the last frame.
  [[nodiscard]] VOXLUME_KERNEL Vec3 displacement(Int source, Vec3 point) const {
    Vec3 was = point;
    const auto undo = [&](Mask lanes, const layout::Motion* motions, Int i) VOXLUME_LAMBDA {
      if (any(lanes))
        was = select(lanes,
                     gather_alike(motions, select(lanes, i, 0))[&layout::Motion::to_previous].point(point),
                     was);
    };
    if (scene.has_motion) {
      undo(source > 0, scene.instance_motions, source);
      undo(source < layout::hit_ground, scene.grid_motions, layout::hit_first_grid - source);
    }
    return was - point;
  }

  /// In pixels, to where the last frame showed it. It is exactly zero if nothing has moved.
  [[nodiscard]] VOXLUME_KERNEL Vec2 motion_of(Vec3 point, Vec3 displacement) const {
    const Vec2 here = film_position(frame.camera, point),
               there = film_position(now.last_camera, point + displacement);
    return {clamp(there.x - here.x, -1e6f, 1e6f), clamp(there.y - here.y, -1e6f, 1e6f)};
  }
};

}  // namespace voxlume::VOXLUME_TARGET
