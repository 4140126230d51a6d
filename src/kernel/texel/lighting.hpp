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
  static constexpr bool has_paths = true;

  template <class Queues>
  VOXLUME_KERNEL void begin(Pixel pixel, Int index, Queues& queues) const {
    const TexelStore store(now.view.store);
    const Mask active = inside(pixel);
    const Int texel = select(active, load(ints_of(now.view.requests.list) + pixel.left), 0);
    const auto anchor = load_record<Anchor>(now.view.requests.anchors.words,
                                            max(store.owner(texel) - 1, 0) * rows_of<Anchor>);
    const Int done = select((anchor.grid_axis_need & 3) == layout::texel_adds, store[texel].samples(), 0);
    const Sampler sampler{hash(anchor.seed ^ (frame.seed + now.view.store.epoch * 0x9e3779b9u)),
                          reverse_bits(done + pixel.y)};

    const Vec3 normal = unpack_normal(anchor.normal);
    const SurfacePoint point =
        plain_point(anchor.position + spread(anchor, sampler.pair(draw_film).unit()), normal, 0);
    Path path = camera_path(frame, sampler, 0.0f, index);
    path.media = {{anchor.medium, 0, 0, 0}};
    path.cone_angle = frame.mipmaps ? wide_cone : 0.0f;
    const Ray ray{point.position, -normal, select(active, far_away, -1.0f)};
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
    const Texel texel(scene, now.view.store, frame.camera, hit, landing.position, landing.normal, active);
    const TexelStore store(now.view.store);
    const Int index = store.find(texel.key, landing.lambertian & (hit.t > texel.size));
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

  /// From the middle of a voxel's texel to a point of it.
  [[nodiscard]] VOXLUME_KERNEL Vec3 spread(const Anchor& anchor, Vec2 u) const {
    const Int grid = (anchor.grid_axis_need >> 4) - 1, axis = anchor.grid_axis_need >> 2 & 3;
    if (!any(grid >= 0)) return splat(0.0f);
    const Float a = (u.x - 0.5f) * anchor.width, b = (u.y - 0.5f) * anchor.width;
    return gather_alike(scene.voxels.instances, max(grid, 0))[&layout::GridInstance::to_world].vector(
        {select(axis == 0, 0.0f, a), select(axis == 0, a, select(axis == 1, 0.0f, b)),
         select(axis == 2, 0.0f, b)});
  }
};

}  // namespace voxlume::VOXLUME_TARGET
