/// A hash table of light, by texel. Which slot a page gets depends on the order in which threads come, but
/// nothing else does.
#pragma once

#include "kernel/realtime/rows.hpp"
#include "lanes/prefetch.hpp"
#include "layout/view.hpp"

namespace voxlume::VOXLUME_TARGET {

VOXLUME_KERNEL int* ints_of(const layout::Picture& table) { return reinterpret_cast<int*>(table.words); }

/// Of these lanes, enough that each `index`, with its further `values`, is still there.
template <class... Ints>
VOXLUME_KERNEL Mask without_repeats(Mask lanes, Int index, Ints... values) {
  const Int marked = select(lanes, index, -1);
  VOXLUME_UNROLL
  for (int back = 1; back < lane_count; back *= 2) {
    const Int from = max(lane_index() - back, 0);
    lanes = lanes & !(((lane_index() >= back) & (permute(marked, from) == marked)) & ... &
                      (permute(values, from) == values));
  }
  return lanes;
}

/// A square of a lattice of planes.
struct Square {
  Int u, v, plane;
  /// `object << 11 | (level + 128) << 3 | facing`. Its side is 2^level, and it faces -X, +X, -Y, +Y, -Z or
  /// +Z.
  Int kind;

  [[nodiscard]] VOXLUME_KERNEL Int axis() const { return kind >> 1 & 3; }
  [[nodiscard]] VOXLUME_KERNEL Int level() const { return (kind >> 3 & 255) - 128; }
  /// The one of twice its side that holds it.
  [[nodiscard]] VOXLUME_KERNEL Square parent() const { return {u >> 1, v >> 1, plane >> 1, kind + 8}; }
  /// Which of its page's texels it is.
  [[nodiscard]] VOXLUME_KERNEL Int corner() const { return (u & 1) | (v & 1) << 1; }
};

struct PageKey {
  Int name, bucket;
};

/// What is shown.
struct TexelLight {
  Vec3 light;
  Int age;

  [[nodiscard]] VOXLUME_KERNEL Int samples() const { return age & 0xffff; }
  [[nodiscard]] VOXLUME_KERNEL Int epoch() const { return unsigned_shift(age, 16); }
};

/// Means over a texel's own samples.
struct TexelMoments {
  Vec3 light;
  Float squares;

  /// Of one sample, summed over the channels.
  [[nodiscard]] VOXLUME_KERNEL Float variance() const { return max(squares - length_squared(light), 0.0f); }
};

/// A point of a texel that the camera sees.
struct Anchor {
  Vec3 position;
  Float margin;
  Square quarter;  ///< The quarter of the texel that it is in.
  Int normal, medium, source;
  Int need;  ///< A `layout::TexelNeed`.
};
static_assert(sizeof(Anchor) == layout::anchor_words * sizeof(Float));

class TexelStore {
 public:
  VOXLUME_KERNEL explicit TexelStore(const layout::TexelStore& tables) : tables_(tables) {}

  [[nodiscard]] VOXLUME_KERNEL PageKey key(const Square& texel) const {
    const Int u = texel.u >> 1;
    const Int name = hash(hash(u + texel.kind * 0x9e3779b1u + texel.plane * 0x85ebca77u) + (texel.v >> 1));
    const Float place = to_unit(hash(name + (u << 11) + texel.plane));
    return {name | INT32_MIN,
            min(floor_to_int(place * static_cast<float>(tables_.buckets)), tables_.buckets - 1)};
  }

  /// Asks for the memory that finding these pages will read.
  VOXLUME_KERNEL void expect(const PageKey& key, Mask lanes) const {
    each_lane(without_repeats(lanes, key.bucket), [&](int i) VOXLUME_LAMBDA {
      prefetch(tables_.names.words + std::ptrdiff_t{lane(key.bucket, i)} * layout::bucket_slots);
    });
  }

  /// The index of the page's first texel, or a negative number if it is not there.
  [[nodiscard]] VOXLUME_KERNEL Int find(const PageKey& key, Mask lanes) const {
    return each_page(key, lanes, [&](int name, int first) VOXLUME_LAMBDA { return slot_of(name, first); });
  }

  /// The same for pages that are seen in this frame: they are made if there is room, and kept from sweeps.
  [[nodiscard]] VOXLUME_KERNEL Int find_or_add(const PageKey& key, Mask lanes, int frame) const {
    return each_page(key, lanes, [&](int name, int first) VOXLUME_LAMBDA {
      int slot = slot_of(name, first);
      for (int i = first; slot < 0 && i < first + layout::bucket_slots; ++i) {
        if (const int held = claim_shared(ints_of(tables_.names) + i, name); held != 0 && held != name)
          continue;
        set_shared(ints_of(tables_.stamps) + i, frame);
        slot = i;
      }
      if (slot < 0) return slot;
      // Now and then is enough, as stamps are slow to reach.
      int unwanted;
      set_shared(((name + frame) & 3) == 0 ? ints_of(tables_.stamps) + slot : &unwanted, frame);
      prefetch(tables_.light.words + std::ptrdiff_t{slot} * layout::page_texels * 4);
      return slot;
    });
  }

  [[nodiscard]] VOXLUME_KERNEL TexelLight operator[](Int texel) const {
    return load_record<TexelLight>(tables_.light.words, max(texel, 0));
  }
  [[nodiscard]] VOXLUME_KERNEL TexelMoments moments(Int texel) const {
    return load_record<TexelMoments>(tables_.light.words + tables_.light.plane, max(texel, 0));
  }
  VOXLUME_KERNEL void set(Mask lanes, Int texel, const TexelLight& light) const {
    store_record(tables_.light.words, texel, lanes, light);
  }
  VOXLUME_KERNEL void set(Mask lanes, Int texel, const TexelMoments& means) const {
    store_record(tables_.light.words + tables_.light.plane, texel, lanes, means);
  }

 private:
  template <class SlotOf>
  [[nodiscard]] VOXLUME_KERNEL static Int each_page(const PageKey& key, Mask lanes, SlotOf slot_of) {
    Int slot = -1;
    each_lane(without_repeats(lanes, key.bucket, key.name), [&](int i) VOXLUME_LAMBDA {
      const int name = lane(key.name, i), bucket = lane(key.bucket, i);
      slot = select((key.name == name) & (key.bucket == bucket), slot_of(name, bucket * layout::bucket_slots),
                    slot);
    });
    return select(lanes, slot, -1) * layout::page_texels;
  }

  /// In the bucket that starts at `first`, or -1.
  [[nodiscard]] VOXLUME_KERNEL int slot_of(int name, int first) const {
    unsigned matches = 0;
    VOXLUME_UNROLL
    for (int i = 0; i < layout::bucket_slots; i += lane_count)
      matches |= lane_bits(load(ints_of(tables_.names) + first + i) == name) << i;
    return (first + lowest_bit(matches | 1u << layout::bucket_slots)) | -static_cast<int>(matches == 0);
  }

  const layout::TexelStore& tables_;
};

/// The texels that get samples in this frame, one in each column.
struct Listed {
  Mask active;
  Int texel;
  Int number;  ///< Of its anchor.
  Anchor anchor;

  VOXLUME_KERNEL Listed(const layout::TexelStore& store, const layout::TexelRequests& requests, int left,
                        int count)
      : active(lane_index() + left < count),
        texel(select(active, load(ints_of(requests.list) + left), 0)),
        number(select(active, gather(ints_of(store.owners), texel) - 1, 0)),
        anchor(load_record<Anchor>(requests.anchors.words, number * rows_of<Anchor>)) {}
};

}  // namespace voxlume::VOXLUME_TARGET
