/// Which of the texels that the camera sees get samples.
#pragma once

#include "kernel/texel/texel.hpp"
#include "layout/realtime.hpp"

namespace voxlume::VOXLUME_TARGET {

VOXLUME_KERNEL Int tile_of(const layout::TexelRequests& requests, Int x, Int y) {
  return (y >> requests.tile_bits) * requests.tiles_across + (x >> requests.tile_bits);
}

/// Whether something that was just edited is near a point, or between it and the sun.
VOXLUME_RARE Mask is_touched(const layout::View& view, const Vec3& position) {
  Mask touched = no_lanes();
  for (int i = 0; i < view.requests.place_count; ++i) {
    const Vec3 lower = splat(view.requests.places[i].lower), upper = splat(view.requests.places[i].upper);
    const Vec3 span = upper - lower;
    // Of its sides, the middle one: a long wall reaches no farther than a block as high.
    const Float reach = 2.0f * (span.x + span.y + span.z - max_component(span) - min_component(span));
    const Float distance = length(position - min(max(position, lower), upper));
    touched = touched | (distance < reach);
    const Vec3 blur = splat(0.03f * distance + 0.05f * reach);
    for (int k = 0; k < view.daylight.sun_count; ++k) {
      touched = touched | hits_box(position, safe_inverse(splat(view.daylight.suns[k].toward)), far_away,
                                   lower - blur, upper + blur);
    }
  }
  return touched;
}

/// What some pixels see of texels. It goes through the steps of `TexelRequests`.
struct Sighting {
  Mask lit, asks;
  Anchor anchor;
  Vec3 normal, weight;
  Int x, y, layer, row;  ///< Of the pixel.
  Int texel;             ///< Negative if there was no room for it.
  PageKey key;
};

/// Each step ends by asking for the memory that the next one reads.
class TexelRequests {
 public:
  VOXLUME_KERNEL explicit TexelRequests(const layout::Realtime& now)
      : now_(now), requests_(now.view.requests), store_(now.view.store) {}

  VOXLUME_KERNEL void name(Sighting& seen) const {
    seen.key = store_.key(seen.anchor.quarter.parent());
    store_.expect(seen.key, seen.lit);
  }

  VOXLUME_KERNEL void find(Sighting& seen) const {
    const Mask deep = seen.lit & (seen.layer >= now_.view.layers);
    Int page = store_.find_or_add(seen.key, seen.lit & !deep, now_.frame);
    if (any(seen.lit & !deep & (page < 0))) set_shared(ints_of(requests_.count) + 1, 1);
    if (any(deep)) page = select(deep, store_.find(seen.key, deep), page);
    seen.texel = page + seen.anchor.quarter.parent().corner();
  }

  /// Settles which lanes ask for samples and why, and returns their light so far.
  VOXLUME_KERNEL TexelLight weigh(Sighting& seen) const {
    TexelLight old = store_[seen.texel];
    old.age = select(seen.texel >= 0, old.age, 0);
    Mask starts = old.samples() == 0, checks = old.epoch() != now_.view.store.epoch;
    if (requests_.place_count > 0) starts = starts | is_touched(now_.view, seen.anchor.position);
    const Float luck = to_unit(hash(seen.key.name + (seen.texel & 3) + now_.frame * 0x9e3779b9u));
    const Mask adds = (!checks) & (old.samples() < requests_.most_samples) &
                      (luck * to_float(old.samples()) < requests_.eagerness);
    // Only light from just before the last change waits for its turn.
    if (any(checks & !starts))
      checks = checks & (has_turn(seen.x, seen.y) | has_any(now_.view.store.epoch - 1 - old.epoch(), 0xffff));
    seen.asks = (seen.texel >= 0) & (seen.layer < now_.view.layers) & (starts | checks | adds);
    seen.anchor.need =
        select(starts, layout::texel_starts, select(checks, layout::texel_checks, layout::texel_adds));
    each_lane(without_repeats(seen.asks, seen.texel), [&](int i) VOXLUME_LAMBDA {
      prefetch(owner(seen, i));
      prefetch(anchor(number(seen, i)));
      prefetch(anchor(number(seen, i)) + layout::anchor_words - 1);
    });
    return old;
  }

  /// Of the pixels that ask for one texel, the first lists it and the one with the highest number anchors
  /// it, so that threads may come in any order.
  VOXLUME_KERNEL void ask(Sighting& seen) const {
    if (!any(seen.asks)) return;
    seen.anchor.normal = pack_normal(seen.normal);
    each_lane(without_repeats(seen.asks, seen.texel), [&](int i) VOXLUME_LAMBDA {
      const int mine = number(seen, i), highest = raise_shared(owner(seen, i), mine + 1);
      if (highest == 0) ints_of(requests_.list)[take_next(ints_of(requests_.count))] = lane(seen.texel, i);
      VOXLUME_UNROLL
      for (int k = 0; k < layout::anchor_words; ++k)
        anchor(mine)[k] = lane(reinterpret_cast<const Int*>(&seen.anchor)[k], i);
    });
  }

 private:
  /// Whether this part of the picture is checked in this frame.
  [[nodiscard]] VOXLUME_KERNEL Mask has_turn(Int x, Int y) const {
    const auto period = static_cast<float>(requests_.check_period);
    const Int turn =
        tile_of(requests_, x, y) * 5 + (y >> requests_.tile_bits) + now_.frame % requests_.check_period;
    const Float rounds = (to_float(turn) + 0.5f) / period;
    return (rounds - floor(rounds)) * period < 1.0f;
  }

  [[nodiscard]] VOXLUME_KERNEL int number(const Sighting& seen, int i) const {
    return (lane(seen.y, i) * now_.columns + lane(seen.x, i)) * now_.view.layers + lane(seen.layer, i);
  }
  [[nodiscard]] VOXLUME_KERNEL int* anchor(int of) const {
    return ints_of(requests_.anchors) + std::ptrdiff_t{of} * layout::anchor_words;
  }
  [[nodiscard]] VOXLUME_KERNEL int* owner(const Sighting& seen, int i) const {
    return ints_of(now_.view.store.owners) + lane(seen.texel, i);
  }

  const layout::Realtime& now_;
  const layout::TexelRequests& requests_;
  TexelStore store_;
};

}  // namespace voxlume::VOXLUME_TARGET
