/// Between frames, the cache takes in its samples, gives slots to new cells and frees idle ones.
#include "kernel/pass.hpp"
#include "kernel/realtime/wide_sums.hpp"
#include "layout/realtime.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Runs over the cache's slots, a `pixel` each. All but `idle` are long rows.
VOXLUME_KERNEL void resolve_cache(Pixel pixel, const layout::CacheAging& how, Output keys, Output claims,
                                  Output light, Output sums, Output idle) {
  const int first_slot = pixel.y * idle.width() + pixel.left;
  float *const key_words = keys.picture().words + first_slot, *const claim_words =
                                                                  claims.picture().words + first_slot;
  const Int name = bits_of(load(key_words)), claim = bits_of(load(claim_words)),
            slot = lane_index() + first_slot;
  if (!any((name | claim) != 0)) return;

  const auto added = load_record<WideSums>(sums.picture().words, slot * 2);
  const auto old = load_record<Deposit>(light.picture().words, slot);
  const Mask fed = added[3] > 0.0f;
  const Float frames = select(fed | (name == 0), 0.0f, idle[0] + 1.0f);
  const Mask kept = (name != 0) & (frames <= how.most_idle_frames);
  const Float before = select(kept, old.fourth * how.decay, 0.0f), weight = before + added[3];
  const Vec3 sum = Vec3{added[0], added[1], added[2]} * (how.white / layout::cache_quanta);
  store_record(light.picture().words, slot, all_lanes(),
               Deposit{select(fed, (old.color * before + sum) / weight, old.color), weight});
  store_record(sums.picture().words, slot * 2, fed, WideSums{{{0, 0}, {0, 0}, {0, 0}, {0, 0}}});
  store(key_words, float_from_bits(select(kept, name, claim)));
  store(claim_words, Float(0.0f));
  idle.set(0, frames);
}
VOXLUME_PASS(resolve_cache)

}  // namespace voxlume::VOXLUME_TARGET
