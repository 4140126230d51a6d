/// What the texel mode does between its stages.
#include "kernel/pass.hpp"
#include "kernel/realtime/wide_sums.hpp"
#include "kernel/texel/request.hpp"

namespace voxlume::VOXLUME_TARGET {
namespace {

/// A listed texel, and its samples of this frame.
struct Batch {
  Mask active;
  Int texel, need, tile;
  TexelLight old;
  Vec3 mean;
  Float variance;  ///< Of one sample, summed over the channels.

  VOXLUME_KERNEL Batch(Pixel pixel, const layout::TexelMerging& how, const Input& samples)
      : active(pixel.x() < samples.width()),
        texel(select(active, load(ints_of(how.requests.list) + pixel.left), 0)) {
    const TexelStore store(how.store);
    const Int number = max(store.owner(texel) - 1, 0);
    need = load_record<Anchor>(how.requests.anchors.words, number * rows_of<Anchor>).grid_axis_need & 3;
    old = store[texel];
    // A float is too coarse for the number of a pixel, but not for its row.
    const Int place = number >> how.layer_bits,
              row = floor_to_int(to_float(place) / static_cast<float>(how.width));
    tile = tile_of(how.requests, clamp(place - row * how.width, 0, how.width - 1), row);

    Vec3 sum = splat(0.0f);
    Float squares = 0.0f;
    for (int i = 0; i < samples.height(); ++i) {
      const Vec3 sample = samples.beside(0, i).vec3();
      sum = sum + sample;
      squares = squares + length_squared(sample);
    }
    const auto n = static_cast<float>(samples.height());
    mean = sum / n;
    variance = max(squares - n * length_squared(mean), 0.0f) / (n - 1);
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

/// Runs over the listed texels. `list` only gives its size.
VOXLUME_KERNEL void pool_texels(Pixel pixel, const layout::TexelMerging& how, Input samples, Output pools,
                                Output /*list*/) {
  const Batch batch(pixel, how, samples);
  const Mask checks = batch.active & (batch.need == layout::texel_checks);
  if (!any(checks)) return;
  const Float weight =
      1.0f / static_cast<float>(samples.height()) + 1.0f / to_float(max(batch.old.samples(), 1));
  const float light = light_quanta / how.white, squared = square_quanta / how.white / how.white;
  const Float parts[pool_count] = {mean(batch.mean) * light, mean(batch.old.light) * light,
                                   length_squared(batch.mean - batch.old.light) * squared,
                                   batch.variance * weight * squared};
  add_wide_sums(pools.picture().words, batch.tile, checks, parts);
}
VOXLUME_PASS(pool_texels)

VOXLUME_KERNEL void merge_texels(Pixel pixel, const layout::TexelMerging& how, Input samples, Output pools,
                                 Output /*list*/) {
  const Batch batch(pixel, how, samples);
  const Mask checks = batch.need == layout::texel_checks;
  Int kept = select(batch.need == layout::texel_starts, 0, batch.old.samples());
  if (any(checks)) {
    // New lights change all texels, if only by too little to tell.
    const Mask relit = (how.relit_epoch - batch.old.epoch()) << 16 > 0;
    kept =
        select(checks,
               select(has_changed(pools.picture(), batch.tile), 0, select(relit, min(kept, 16), kept)), kept);
  }
  const Int added = select(kept < how.requests.most_samples, samples.height(), 0);
  const Vec3 light = select(
      kept > 0, mix(batch.old.light, batch.mean, to_float(added) / to_float(kept + added)), batch.mean);
  store_record(how.store.light.words, batch.texel, batch.active,
               TexelLight{light, (kept + added) | how.store.epoch << 16});
  each_lane(batch.active, [&](int i) VOXLUME_LAMBDA { ints_of(how.store.owners)[lane(batch.texel, i)] = 0; });
}
VOXLUME_PASS(merge_texels)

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
  const Mask crowded = (number < how.end_bucket) & (used > layout::kept_slots);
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
    each_lane(crowded & (names.words[i] != 0) & (ahead >= layout::kept_slots), [&](int k) VOXLUME_LAMBDA {
      const std::ptrdiff_t slot = lane(bucket, k) * layout::bucket_slots + i;
      ints_of(how.store.names)[slot] = 0;
      for (int word = 0; word < 4 * layout::page_texels; ++word)
        how.store.light.words[slot * 4 * layout::page_texels + word] = 0;
    });
  }
}
VOXLUME_PASS(sweep_texels)

/// Adds the light that pixels have waited for, and blends the frame into the picture.
VOXLUME_KERNEL void compose_texels(Pixel /*pixel*/, const layout::TexelComposition& how, Input seen,
                                   Input waiting, Output picture) {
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
