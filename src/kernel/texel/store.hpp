/// A hash table of light, by texel. Which slot a page gets depends on the order in which threads come, but
/// nothing else does.
#pragma once

#include "kernel/realtime/rows.hpp"
#include "layout/view.hpp"

namespace voxlume::VOXLUME_TARGET {

VOXLUME_KERNEL int* ints_of(const layout::Picture& table) { return reinterpret_cast<int*>(table.words); }

/// Of these lanes, enough that each of their values is still there.
VOXLUME_KERNEL Mask without_repeats(Mask lanes, Int values) {
  const Int marked = select(lanes, values, -1);
  VOXLUME_UNROLL
  for (int back = 1; back < lane_count; back *= 2)
    lanes = lanes & ((lane_index() < back) | (permute(marked, max(lane_index() - back, 0)) != marked));
  return lanes;
}

struct TexelKey {
  Int name, bucket;  ///< Of its page.
  Int corner;        ///< Which of the page's texels it is.
};

struct TexelLight {
  Vec3 light;
  Int age;

  [[nodiscard]] VOXLUME_KERNEL Int samples() const { return age & 0xffff; }
  [[nodiscard]] VOXLUME_KERNEL Int epoch() const { return unsigned_shift(age, 16); }
};

/// Where a texel is traced from.
struct Anchor {
  Vec3 position;  ///< Clear of the surface; on a voxel, in the middle of the texel.
  Int normal;
  Int medium;
  Int seed;
  Int grid_axis_need;  ///< `(grid + 1) << 4 | axis << 2 | TexelNeed`, where the grid is -1 off voxels.
  Float width;         ///< In cells, over which samples are spread.
};
static_assert(sizeof(Anchor) == layout::anchor_words * sizeof(Float));

class TexelStore {
 public:
  VOXLUME_KERNEL explicit TexelStore(const layout::TexelStore& tables) : tables_(tables) {}

  /// Its index, or a negative number if its page is not there.
  [[nodiscard]] VOXLUME_KERNEL Int find(const TexelKey& key, Mask lanes) const {
    Int slot = -1;
    for (int i = 0; i < layout::bucket_slots / 4 && any(lanes & (slot < 0)); ++i) {
      const Int row = key.bucket * 4 + ((key.name + i) & 3);
      Float names[4];
      gather_rows(tables_.names.words, row, names);
      VOXLUME_UNROLL
      for (int k = 0; k < 4; ++k) slot = select(bits_of(names[k]) == key.name, row * 4 + k, slot);
    }
    return select(lanes, slot, -1) * layout::page_texels + key.corner;
  }

  /// The same, after making its page if the bucket has room. The `seen` lanes keep theirs from being swept.
  [[nodiscard]] VOXLUME_KERNEL Int find_or_add(const TexelKey& key, Mask lanes, Mask seen, int frame) const {
    Int texel = find(key, lanes);
    each_lane(lanes & (texel < 0), [&](int i) VOXLUME_LAMBDA {
      const int name = lane(key.name, i);
      for (int k = 0; k < layout::bucket_slots; ++k) {
        const int slot =
            lane(key.bucket, i) * layout::bucket_slots + ((name & 3) * 4 + k) % layout::bucket_slots;
        if (const int held = claim_shared(ints_of(tables_.names) + slot, name); held != 0 && held != name)
          continue;
        set_shared(ints_of(tables_.stamps) + slot, frame);
        lane(texel, i) = slot * layout::page_texels + lane(key.corner, i);
        break;
      }
    });
    if (any(seen)) {
      const Int slot = texel >> 2;
      each_lane(without_repeats(seen & (texel >= 0), slot),
                [&](int i) VOXLUME_LAMBDA { set_shared(ints_of(tables_.stamps) + lane(slot, i), frame); });
    }
    return texel;
  }

  [[nodiscard]] VOXLUME_KERNEL TexelLight operator[](Int texel) const {
    return load_record<TexelLight>(tables_.light.words, max(texel, 0));
  }

  /// One more than the number of the anchor that a listed texel is traced from.
  [[nodiscard]] VOXLUME_KERNEL Int owner(Int texel) const { return gather(ints_of(tables_.owners), texel); }

 private:
  const layout::TexelStore& tables_;
};

}  // namespace voxlume::VOXLUME_TARGET
