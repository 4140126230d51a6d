/// What the texel mode does between its stages.
#include "kernel/pass.hpp"
#include "kernel/realtime/wide_sums.hpp"
#include "kernel/texel/request.hpp"
#include "kernel/texel/smoothing.hpp"

namespace voxlume::VOXLUME_TARGET {
namespace {

/// A listed texel, and its samples of this frame.
struct Batch : Listed {
  TexelLight shown;
  TexelMoments old, fresh{splat(0.0f), 0.0f};
  Int tile;

  VOXLUME_KERNEL Batch(Pixel pixel, const layout::TexelMerging& how, const Input& samples)
      : Listed(how.store, how.requests, pixel.left, samples.width()),
        shown(TexelStore(how.store)[texel]),
        old(TexelStore(how.store).moments(texel)) {
    // A float is too coarse for the number of a pixel, but not for its row.
    const Int place = number >> how.layer_bits,
              row = floor_to_int(to_float(place) / static_cast<float>(how.width));
    tile = tile_of(how.requests, clamp(place - row * how.width, 0, how.width - 1), row);

    const float share = 1.0f / static_cast<float>(samples.height());
    for (int i = 0; i < samples.height(); ++i) {
      const Vec3 sample = samples.beside(0, i).vec3();
      fresh = {fresh.light + sample * share, fresh.squares + length_squared(sample) * share};
    }
  }
};

/// What a square of the picture has found in checking its old light. Light counts in parts of white.
enum Pool { pool_new, pool_old, pool_squares, pool_noise, pool_count };
constexpr float light_quanta = 0x1p24f, square_quanta = 0x1p36f;

/// One texel's few samples cannot tell noise from change, but a square's can.
VOXLUME_KERNEL Mask has_changed(const layout::Picture& pools, Int tile) {
  const auto sums = load_record<WideSums>(pools.words, tile * rows_of<WideSums>);
  const Float now = sums[pool_new] * (1 / light_quanta), before = sums[pool_old] * (1 / light_quanta),
              squares = sums[pool_squares] * (1 / square_quanta),
              noise = sums[pool_noise] * (1 / square_quanta);
  // Squares are summed over three channels, and the other two are their mean.
  const Mask all_over =
      (3.0f * square(now - before) > 12.0f * squares) & (abs(now - before) > 0.02f * before);
  const Mask in_places = squares > 3.0f * noise + 1e-5f * square(before);
  return all_over | in_places | (now <= 0.25f * before);
}

}  // namespace

/// Gives each listed texel the number of its anchor.
VOXLUME_KERNEL void rank_texels(Pixel pixel, const layout::TexelMerging& how, Output ranks) {
  ranks.set(0, float_from_bits(Listed(how.store, how.requests, pixel.left, ranks.width()).number));
}
VOXLUME_PASS(rank_texels)

/// Runs over the listed texels. `list` only gives its size.
VOXLUME_KERNEL void pool_texels(Pixel pixel, const layout::TexelMerging& how, Input samples, Output pools,
                                Output /*list*/) {
  const Batch batch(pixel, how, samples);
  const Mask checks = batch.active & (batch.anchor.need == layout::texel_checks);
  if (!any(checks)) return;
  const auto added = static_cast<float>(samples.height());
  const Float noise =
      batch.fresh.variance() / (added - 1) * (1.0f + added / to_float(max(batch.shown.samples(), 1)));
  const float light = light_quanta / how.white, squared = square_quanta / how.white / how.white;
  const Float parts[pool_count] = {mean(batch.fresh.light) * light, mean(batch.old.light) * light,
                                   length_squared(batch.fresh.light - batch.old.light) * squared,
                                   noise * squared};
  add_wide_sums(pools.picture().words, batch.tile, checks, parts);
}
VOXLUME_PASS(pool_texels)

VOXLUME_KERNEL void merge_texels(Pixel pixel, const layout::TexelMerging& how, Input samples, Output pools,
                                 Output /*list*/) {
  const Batch batch(pixel, how, samples);
  const Mask checks = batch.anchor.need == layout::texel_checks;
  Int kept = select(batch.anchor.need == layout::texel_starts, 0, batch.shown.samples());
  if (any(checks)) {
    // New lights change all texels, if only by too little to tell.
    const Mask relit = (how.relit_epoch - batch.shown.epoch()) << 16 > 0;
    kept =
        select(checks,
               select(has_changed(pools.picture(), batch.tile), 0, select(relit, min(kept, 16), kept)), kept);
  }
  const Int added = select(kept < how.requests.most_samples, samples.height(), 0);
  const Float share = to_float(added) / to_float(kept + added);
  const TexelMoments both{mix(batch.old.light, batch.fresh.light, share),
                          mix(batch.old.squares, batch.fresh.squares, share)};
  const TexelStore store(how.store);
  store.set(batch.active, batch.texel, select(kept > 0, both, batch.fresh));
  store.set(batch.active, batch.texel, TexelLight{batch.shown.light, (kept + added) | how.store.epoch << 16});
}
VOXLUME_PASS(merge_texels)

VOXLUME_KERNEL void smooth_texels(Pixel pixel, const layout::TexelMerging& how, Output list) {
  const Listed listed(how.store, how.requests, pixel.left, list.width());
  const Vec3 light = Smoothing(how.store, listed).light(how.requests.most_samples);
  // Other threads are reading the rest of its row.
  each_lane(listed.active, [&](int i) VOXLUME_LAMBDA {
    float* shown = how.store.light.words + std::ptrdiff_t{4} * lane(listed.texel, i);
    shown[0] = lane(light.x, i);
    shown[1] = lane(light.y, i);
    shown[2] = lane(light.z, i);
    ints_of(how.store.owners)[lane(listed.texel, i)] = 0;
  });
}
VOXLUME_PASS(smooth_texels)

/// Runs over some buckets, and frees the pages that were seen longest ago.
VOXLUME_KERNEL void sweep_texels(Pixel pixel, const layout::TexelSweep& how, Output size) {
  struct Bucket {
    Int words[layout::bucket_slots];
  };
  const Int number = pixel.x() + (how.first_bucket + pixel.y * size.width()),
            bucket = min(number, how.end_bucket - 1);
  const auto names = load_record<Bucket>(how.store.names.words, bucket * rows_of<Bucket>);
  Int used = 0;
  for (const Int name : names.words) used = add_where(name != 0, used, 1);
  const Mask crowded = (number < how.end_bucket) & (used > how.most);
  if (!any(crowded)) return;
  const auto stamps = load_record<Bucket>(how.store.stamps.words, bucket * rows_of<Bucket>);
  for (int i = 0; i < layout::bucket_slots; ++i) {
    Int ahead = 0;
    for (int k = 0; k < layout::bucket_slots; ++k) {
      const Int later = stamps.words[k] - stamps.words[i];
      ahead = add_where(
          (names.words[k] != 0) & ((later > 0) | ((later == 0) & (names.words[k] > names.words[i]))), ahead,
          1);
    }
    each_lane(crowded & (names.words[i] != 0) & (ahead >= how.kept), [&](int k) VOXLUME_LAMBDA {
      const std::ptrdiff_t slot = lane(bucket, k) * layout::bucket_slots + i;
      ints_of(how.store.names)[slot] = 0;
      for (int word = 0; word < 4 * layout::page_texels; ++word)
        how.store.light.words[slot * 4 * layout::page_texels + word] = 0;
    });
  }
}
VOXLUME_PASS(sweep_texels)

/// Adds the light that pixels have waited for, and blends the frame into the picture. A frame that is the
/// whole picture is there already.
VOXLUME_KERNEL void compose_texels(Pixel /*pixel*/, const layout::TexelComposition& how, Input seen,
                                   Input waiting, Output picture) {
  Int waits = 0;
  for (int layer = 0; layer < how.layers; ++layer) waits = waits | bits_of(waiting[4 * layer]);
  if (how.share == 1 && !any(waits != 0)) return;
  Vec3 color = seen.vec3();
  for (int layer = 0; layer < how.layers; ++layer) {
    const Int texel = bits_of(waiting[4 * layer]) - 1;
    if (any(texel >= 0))
      color =
          select(texel >= 0, color + waiting.vec3(4 * layer + 1) * TexelStore(how.store)[texel].light, color);
  }
  blend_into(picture, color, seen[3], how.share);
}
VOXLUME_PASS(compose_texels)

}  // namespace voxlume::VOXLUME_TARGET
