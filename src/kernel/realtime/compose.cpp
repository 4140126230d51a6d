/// The passes that resolve a real-time frame's cache, and put its picture together.
#include "kernel/pass.hpp"
#include "kernel/realtime/rows.hpp"
#include "layout/denoise.hpp"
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

  struct Sums {
    Int low_and_high[4][2];
    [[nodiscard]] VOXLUME_KERNEL Float operator[](int i) const {
      const Int low = low_and_high[i][0];
      return (to_float(low_and_high[i][1]) + select(low < 0, 1.0f, 0.0f)) * 0x1p32f + to_float(low);
    }
  };
  const auto added = load_record<Sums>(sums.picture().words, slot * 2);
  const auto old = load_record<Deposit>(light.picture().words, slot);
  const Mask fed = added[3] > 0.0f;
  const Float frames = select(fed | (name == 0), 0.0f, idle[0] + 1.0f);
  const Mask kept = (name != 0) & (frames <= how.most_idle_frames);
  const Float before = select(kept, old.fourth * how.decay, 0.0f), weight = before + added[3];
  const Vec3 sum = Vec3{added[0], added[1], added[2]} * (how.white / layout::cache_quanta);
  store_record(light.picture().words, slot, all_lanes(),
               Deposit{select(fed, (old.color * before + sum) / weight, old.color), weight});
  store_record(sums.picture().words, slot * 2, fed, Sums{{{0, 0}, {0, 0}, {0, 0}, {0, 0}}});
  store(key_words, float_from_bits(select(kept, name, claim)));
  store(claim_words, Float(0.0f));
  idle.set(0, frames);
}
VOXLUME_PASS(resolve_cache)

VOXLUME_KERNEL void compose(Pixel /*pixel*/, const layout::Composition& how, Input emitted, Input lamp_edges,
                            Input albedo, Input diffuse, Input gloss_albedo, Input specular, Input glass,
                            Output color) {
  Vec3 sum = emitted.vec3();
  if (how.lamp_edges && any(lamp_edges[3] > 0.0f)) sum = select(lamp_edges[3] > 0.0f, lamp_edges.vec3(), sum);
  sum = sum + albedo.vec3() * diffuse.vec3();
  if (how.specular) sum = sum + gloss_albedo.vec3() * specular.vec3();
  if (how.glass) sum = sum + glass.vec3();
  color.set(0, sum);
  color.set(3, emitted[3]);
}
VOXLUME_PASS(compose)

/// Turns a buffer into colours. Where `where` has no normal, it may hold anything.
VOXLUME_KERNEL void show_buffer(Pixel /*pixel*/, const layout::Showing& how, Input buffer, Input where,
                                Output color) {
  Vec3 shown;
  switch (how.what) {
    case layout::Shown::depth: shown = splat(square(how.scale / (how.scale + buffer[0]))); break;
    case layout::Shown::ids: shown = unpack_srgb(hash(hash(bits_of(buffer[0])) + bits_of(buffer[1]))); break;
    case layout::Shown::motion:
      shown = max(Vec3{buffer[0], buffer[1], 0.0f} * how.scale + splat(0.25f), splat(0.0f));
      break;
    case layout::Shown::normal: shown = buffer.vec3() * 0.5f + splat(0.5f); break;
    case layout::Shown::number: shown = splat(buffer[0] * how.scale); break;
    default: shown = buffer.vec3();
  }
  color.set(0, select(length_squared(where.vec3()) > 0.0f, shown, splat(0.0f)));
}
VOXLUME_PASS(show_buffer)

}  // namespace voxlume::VOXLUME_TARGET
