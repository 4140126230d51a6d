/// ReSTIR DI.
#pragma once

#include "kernel/restir/reuse.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Fills the pool of each square of pixels with samples of the sky and of the lamps that are near what it
/// sees. A row of its work is one row of squares.
class Presampling : public Stage {
 public:
  template <class Queues>
  VOXLUME_KERNEL void begin(Pixel place, Int /*index*/, Queues& /*queues*/) const {
    const Int square = place.left / layout::pool_size, i = place.x() & (layout::pool_size - 1);
    const Sampler random = make_sampler(frame.seed + 1, square, place.y, i + now.frame * layout::pool_size);
    const float sky_share = !is_sampled(frame.sky) ? 0 : scene.lamps.count == 0 ? 1 : 0.25f;
    const Mask sky = to_float(i) < sky_share * layout::pool_size;
    Candidate candidate;
    if (any(sky)) candidate = sample_sky_source(frame.sky, random.pair(draw_sky));
    if (!all(sky)) {
      const Vec2 u = random.pair(draw_film).unit();
      const Int x = square * layout::pool_side + floor_to_int(u.x * float{layout::pool_side}),
                y = place.y * layout::pool_side + floor_to_int(u.y * float{layout::pool_side});
      const Float depth = min(Input(pictures().depth, {}).at(x, y)[0], 1e9f);
      candidate = select(sky, candidate,
                         sample_lamp_source(scene, ray_through(x, y).at(depth), random.pair(draw_lamp)));
    }
    const Float weight = candidate.weight / select(sky, sky_share, 1 - sky_share);
    store_record(pictures().pools.words, (place.x() + place.y * now.columns) * rows_of<Pooled>, all_lanes(),
                 Pooled{candidate.source, weight});
  }

  struct Pooled {
    Source source;
    Float weight, unused[3];
  };
};

/// Finds each pixel one sample of direct light, which shading then uses without a ray.
class DirectReuse : public Reuse {
 public:
  template <class Queues>
  VOXLUME_KERNEL void begin(Pixel pixel, Int index, Queues& queues) const {
    const View view = view_at(pixel, index);
    const Mask active = (view.ray.t_max >= 0.0f) & (view.hit.source != layout::hit_nothing);
    const SurfacePoint point = point_at(scene, view.ray, view.hit, active);
    const Int bits =
        gather(scene.materials, point.material, &layout::Material::base)[&layout::Material::Base::bits];
    const Mask all_round = has_any(bits, layout::material_transmits | layout::material_subsurface);
    const Receiver receiver{select(active, point.spawn(point.normal), splat(0.0f)), point.normal,
                            select(all_round, 1.0f, 0.0f)};
    Reservoir fresh = draw_candidates(pixel, view.path.sampler, receiver);
    fresh.confidence = select(active, 1.0f, 0.0f);
    resample(
        pixel, index, fresh, false, view.path.media,
        [&](Vec3 direction) VOXLUME_LAMBDA { return point.spawn(direction); }, queues);
  }

  VOXLUME_KERNEL void finish(Pixel pixel, Int index) const {
    const auto [reservoir, arrival, weight] = settle(pixel, index);
    const Output lit(pictures().lit, pixel);
    lit.set(0, arrival.direction);
    lit.set(3, weight);
    lit.set(6, reservoir.source.nominal_pdf(scene.lamps, reservoir.receiver.position, arrival));
  }

 private:
  static constexpr int candidates = 4;

  /// One from each part of the pool.
  [[nodiscard]] VOXLUME_KERNEL Reservoir draw_candidates(Pixel pixel, const Sampler& sampler,
                                                         const Receiver& receiver) const {
    using Pooled = Presampling::Pooled;
    constexpr int part = layout::pool_size / candidates;
    const int squares = (now.columns + layout::pool_side - 1) / layout::pool_side;
    const int pool =
        (pixel.y / layout::pool_side * squares + pixel.left / layout::pool_side) * layout::pool_size;
    const RandomPair random = sampler.pair(draw_lamp);
    Lottery lottery{to_unit(random.y)};
    Float kept_worth = 1.0f;
    Int kept = pool;
    for (int i = 0; i < candidates; ++i) {
      const Int which = floor_to_int(to_unit(random.x * (2 * i + 1)) * float{part}) + (pool + i * part);
      const auto candidate = load_record<Pooled>(pictures().pools.words, which * rows_of<Pooled>);
      const Float worth = candidate.source.worth(receiver),
                  weight = select(worth * candidate.weight > 0.0f, worth * candidate.weight, 0.0f);
      const Mask take = lottery.offer(weight);
      kept = select(take, which, kept);
      kept_worth = select(take, worth, kept_worth);
    }
    return {load_record<Source>(pictures().pools.words, kept * rows_of<Pooled>),
            lottery.total / (kept_worth * float{candidates}), 1.0f, receiver};
  }
};

}  // namespace voxlume::VOXLUME_TARGET
