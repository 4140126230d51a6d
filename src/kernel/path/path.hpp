/// How a path begins and ends. The stages in this folder hold all the lighting maths; a device's schedule
/// only moves packets between them.
#pragma once

#include "kernel/light/sky.hpp"
#include "kernel/medium/media.hpp"
#include "kernel/medium/volume.hpp"
#include "kernel/path/camera.hpp"

namespace voxlume::VOXLUME_TARGET {

/// The pairs of dimensions that a path draws: some once, and the positive ones for each of its rays.
enum Draw {
  draw_wavelength = -3,
  draw_first_flight,
  draw_lens,
  draw_film,
  draw_direction,
  draw_choices,
  draw_sky,
  draw_lamp,
  draw_roulette_and_flight,
  draw_layer,
  draw_fog_place,
  draw_fog_light,
  draws_per_ray = draw_fog_light
};

enum PathState : std::int32_t {
  path_bounces = 0xffff,     ///< Its scattering events so far.
  path_diffused = 1 << 16,   ///< One of them was wide.
  path_dispersed = 1 << 17,  ///< Its throughput has the weight of its wavelength.
  path_diving = 1 << 18,     ///< Going down under a surface.
  path_surfacing = 1 << 19,  ///< Coming back up.
  path_burrowing = path_diving | path_surfacing,
  path_veiled = 1 << 20,     ///< In real time: it counts only if its first ray collides.
  path_resampled = 1 << 21,  ///< In real time: where its first ray lands is a sample for ReSTIR GI.
};

/// What a path carries beside its ray. Queues copy whatever is added here.
struct Path {
  Vec3 throughput;
  Float pdf;       ///< Of the ray's direction; `far_away` where no light sample could have taken it.
  Float straight;  ///< How far it has come through surfaces that shadow rays cross.
  /// A cone about the ray, for mip levels (Akenine-Moller et al. 2019): its width here, and its growth.
  Float cone_width, cone_angle;
  Sampler sampler;
  Media media;
  Int state;
  Int pixel;  ///< The schedule's name for it.

  [[nodiscard]] VOXLUME_KERNEL Int bounces() const { return state & path_bounces; }
  /// `depth` counts the rays that it had before this one.
  [[nodiscard]] VOXLUME_KERNEL static int dimension(int depth, Draw what) {
    return depth * draws_per_ray + what;
  }
  [[nodiscard]] VOXLUME_KERNEL RandomPair draw(int depth, Draw what) const {
    return sampler.pair(dimension(depth, what));
  }
};

/// A ray ends short of `far_away` where it would collide with a medium, or turn back under a surface.
struct PathRay {
  Ray ray;
  Path path;
};

/// What is added to a pixel: the columns of a `layout::Pass`.
struct Deposit {
  Vec3 color;
  Float fourth;
};

/// Its cone is this `share` of a pixel wide.
VOXLUME_KERNEL Path camera_path(const layout::Frame& frame, const Sampler& sampler, Float share, Int pixel) {
  const Float width = frame.mipmaps ? share : 0.0f;
  Path path{splat(1.0f),
            far_away,
            0.0f,
            frame.camera.pixel_width * width,
            frame.camera.pixel_angle * width,
            sampler,
            {},
            0,
            pixel};
  VOXLUME_UNROLL
  for (int i = 0; i < layout::media_depth; ++i) path.media.entries[i] = frame.camera_media[i];
  return path;
}

/// Ends a path's first ray where it collides.
VOXLUME_KERNEL PathRay with_flight(const layout::Scene& scene, const layout::Frame& frame, Ray ray,
                                   const Path& path) {
  if (frame.has_media) {
    const Float u = to_unit(path.sampler.pair(draw_first_flight).x);
    ray.t_max = min(ray.t_max, Passage(scene, frame.fog, path.media.top(), ray).sample_distance(u));
  }
  return {ray, path};
}

/// An idle ray is a blank part of the film.
VOXLUME_KERNEL PathRay generate(const layout::Scene& scene, const layout::Frame& frame, Int x, Int y,
                                Int sample, Int pixel) {
  const Sampler sampler = make_sampler(frame.seed, x, y, sample);
  const bool centred = frame.pass == layout::Pass::center;
  const Vec2 offset =
      centred ? Vec2{0.0f, 0.0f} : sample_filter(frame.filter, sampler.pair(draw_film).unit());
  const Ray ray =
      camera_ray(frame.camera, {to_float(x) + 0.5f + offset.x, to_float(y) + 0.5f + offset.y},
                 frame.camera.has_lens && !centred ? sampler.pair(draw_lens).unit() : Vec2{0.5f, 0.5f});
  // Later samples have neighbours, and so stand for less of the pixel.
  return with_flight(scene, frame, ray,
                     camera_path(frame, sampler, 1.0f / sqrt(to_float(sample + 1)), pixel));
}

/// Takes from a path what is absorbed along a ray that has been traced, in a frame with media.
VOXLUME_KERNEL void absorb(const layout::Scene& scene, const layout::Frame& frame, const Ray& ray, Path& path,
                           const Hit& hit) {
  const Vec3 left = Passage(scene, frame.fog, path.media.top(), ray).unabsorbed(hit.t);
  path.throughput = select(has_any(path.state, path_burrowing), path.throughput, path.throughput * left);
}

/// Finite, and no brighter than `limit`.
VOXLUME_KERNEL Vec3 within(Vec3 radiance, Float limit) {
  const Float brightest = max_component(radiance);
  const Vec3 limited = select(brightest > limit, radiance * (limit / brightest), radiance);
  return select(radiance.x + radiance.y + radiance.z < far_away, limited, splat(0.0f));
}

/// What a pixel may be given of light that has scattered `bounces` times: finite, and within the frame's
/// limit once the path has been diffuse.
VOXLUME_KERNEL Vec3 admit(const layout::Frame& frame, const Path& path, Int bounces, Vec3 radiance) {
  return within(radiance,
                select((bounces > 1) & has_any(path.state, path_diffused), frame.indirect_limit, far_away));
}

/// Whether a ray that is not idle goes to `escape` rather than to a vertex.
VOXLUME_KERNEL Mask escapes(const layout::Frame& frame, const Ray& ray, const Path& path, const Hit& hit) {
  const Mask leaves = (hit.source == layout::hit_nothing) & (ray.t_max >= far_away);
  if (frame.pass != layout::Pass::under_ground && frame.pass != layout::Pass::ground_only) return leaves;
  const Mask ground = hit.source == layout::hit_ground;
  return leaves | ((path.bounces() == 0) & (frame.pass == layout::Pass::under_ground ? ground : !ground));
}

/// Of a sample that sees nothing at all.
VOXLUME_KERNEL Deposit nothing_seen(const layout::Frame& frame) {
  if (frame.pass == layout::Pass::center) return {{0.0f, to_float(layout::hit_nothing), 0.0f}, 0.0f};
  return {splat(0.0f), 1.0f};
}

/// The light that a path finds when its ray leaves the scene.
VOXLUME_KERNEL Deposit escape(const layout::Frame& frame, const Ray& ray, const Path& path) {
  if (frame.pass >= layout::Pass::albedo) return nothing_seen(frame);
  const Vec3 throughput = select(has_any(path.state, path_burrowing), splat(0.0f), path.throughput);
  const Vec3 light =
      admit(frame, path, path.bounces(), throughput * sky_radiance(frame.sky, ray.direction, path.pdf));
  const Mask seen = path.bounces() == 0;
  return {frame.transparent ? select(seen, splat(0.0f), light) : light, select(seen, mean(throughput), 0.0f)};
}

}  // namespace voxlume::VOXLUME_TARGET
