#pragma once

#include "kernel/cache/cache.hpp"
#include "kernel/path/vertex.hpp"
#include "kernel/realtime/stage.hpp"
#include "kernel/texel/texel.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Traces light to the listed texels: a column for each, and a row for each sample. A sample is a path that
/// starts on a white surface. It ends at a texel whose light is known, and elsewhere goes on as in path mode.
class TexelLighting : public Stage {
 public:
  [[nodiscard]] VOXLUME_KERNEL static int summed_rows() { return 1; }
  static constexpr bool has_paths = true, is_scattered = true;

  template <class Queues>
  VOXLUME_KERNEL void begin(Pixel pixel, Int index, Queues& queues) const {
    const TexelStore store(now.view.store);
    const Listed listed(now.view.store, now.view.requests, pixel.left, now.columns);
    const Anchor& anchor = listed.anchor;
    const Square texel = anchor.quarter.parent();
    const Int done = select(anchor.need == layout::texel_adds, store[listed.texel].samples(), 0);
    const Int seed =
        (store.key(texel).name + texel.corner()) ^ (frame.seed + now.view.store.epoch * 0x9e3779b9u);
    const Sampler sampler{hash(seed), reverse_bits(done + pixel.y)};

    const Vec3 normal = unpack_normal(anchor.normal);
    const SurfacePoint point =
        plain_point(sample_texel(scene, anchor, normal, sampler.pair(draw_film).unit()), normal, 0);
    Path path = camera_path(frame, sampler, 0.0f, index);
    path.media = {{anchor.medium, 0, 0, 0}};
    path.cone_angle = frame.mipmaps ? wide_cone : 0.0f;
    const Ray ray{point.position, -normal, select(listed.active, far_away, -1.0f)};
    const Hit hit{0.0f, layout::hit_ground, 0};
    PathVertex(scene, frame, ray, path, hit, point)
        .shade([](Mask /*lanes*/, const Deposit& /*light*/) VOXLUME_LAMBDA {},
               [&](const Connection& c) VOXLUME_LAMBDA { queues.push(0, c); },
               [&](const Connection& c) VOXLUME_LAMBDA { queues.push(1, c); },
               [&](const PathRay& next) VOXLUME_LAMBDA { queues.push(next); });
  }

  VOXLUME_KERNEL void meet(Ray& ray, Path& path, const Hit& hit, Mask active, int /*depth*/) const {
    active = active & (hit.source != layout::hit_nothing);
    if (!now.cache.on || !any(active)) return;
    const Landing landing = land(scene, ray, path, hit, active);
    const Texel texel(scene, now.view.store, frame.camera, hit.source, landing.position, landing.normal,
                      active);
    const Square place = texel.quarter.parent();
    const TexelStore store(now.view.store);
    const Int index =
        store.find(store.key(place), landing.lambertian & (hit.t > texel.size)) + place.corner();
    if (!any(index >= 0)) return;
    const TexelLight known = store[index];
    const Mask ends =
        (index >= 0) & (known.samples() >= least_samples) & (known.epoch() == now.view.store.epoch);
    rows.add(ends, path.pixel,
             {admit(frame, path, path.bounces() + 1, path.throughput * landing.albedo * known.light), 0.0f});
    ray.t_max = select(ends, -1.0f, ray.t_max);
  }

  VOXLUME_KERNEL void finish(Pixel pixel, Int index) const {
    Output(now.view.samples, pixel).set(0, rows.get(index, 0).color);
  }

 private:
  static constexpr int least_samples = 8;
  /// A texel's bounces see a wide part of each texture.
  static constexpr float wide_cone = 0.1f;
};

}  // namespace voxlume::VOXLUME_TARGET
