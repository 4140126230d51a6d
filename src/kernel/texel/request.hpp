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

struct Sighting {
  Mask stored;  ///< Otherwise there was no room for it.
  Mask waits;   ///< Its light is to be read after this frame's samples.
  Int texel;
  Vec3 light;
};

/// The pixel (`x`, `y`) sees a point in its layer `layer`. Of the pixels that ask for one texel, the first
/// lists it and the highest anchors it, so that threads may come in any order.
VOXLUME_KERNEL Sighting sight_texel(const layout::Scene& scene, const layout::Frame& frame,
                                    const layout::Realtime& now, const Hit& hit, const SurfacePoint& point,
                                    Int medium, Int x, Int y, Int layer, Mask active) {
  const layout::TexelRequests& requests = now.view.requests;
  const TexelStore store(now.view.store);
  const Texel texel(scene, now.view.store, frame.camera, hit, point.position, point.normal, active);
  const Int index =
      store.find_or_add(texel.key, active, active & has_none((x >> 2) + (y >> 2) + now.frame, 3), now.frame);
  const Mask stored = index >= 0;
  const TexelLight old = store[index];

  Mask starts = old.samples() == 0, checks = old.epoch() != now.view.store.epoch;
  if (requests.place_count > 0) starts = starts | is_touched(now.view, Vec3(point.position));
  const Int luck = hash(texel.key.name + texel.key.corner + now.frame * 0x9e3779b9u);
  const Mask adds = (old.samples() < requests.most_samples) & !(starts | checks) &
                    (to_unit(luck) * to_float(old.samples()) < requests.eagerness);
  if (any(checks)) {
    const Float turn = to_float(tile_of(requests, x, y) * 5 + (y >> requests.tile_bits) +
                                now.frame % requests.check_period) +
                       0.5f;
    const Float rounds = turn * (1.0f / static_cast<float>(requests.check_period));
    checks = checks & ((rounds - floor(rounds)) * static_cast<float>(requests.check_period) < 1.0f);
  }
  const Mask wanted = stored & (starts | checks | adds);
  if (any(wanted)) {
    const Int need =
        select(starts, layout::texel_starts, select(checks, layout::texel_checks, layout::texel_adds));
    const Int number = (y * now.columns + x) * now.view.layers + layer;
    const Mask asks = without_repeats(wanted, index);
    const Anchor anchor = texel.anchor(point, medium, need);
    each_lane(asks, [&](int i) VOXLUME_LAMBDA {
      float* words = requests.anchors.words + std::ptrdiff_t{lane(number, i)} * layout::anchor_words;
      VOXLUME_UNROLL
      for (int k = 0; k < layout::anchor_words; ++k)
        words[k] = lane(reinterpret_cast<const Float*>(&anchor)[k], i);
      if (raise_shared(ints_of(now.view.store.owners) + lane(index, i), lane(number, i) + 1) == 0)
        ints_of(requests.list)[take_next(ints_of(requests.count))] = lane(index, i);
    });
  }
  return {stored, wanted & (starts | checks), index, old.light};
}

}  // namespace voxlume::VOXLUME_TARGET
