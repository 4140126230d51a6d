/// A texel with few samples leans on those around it that noise alone could set apart from it: its
/// neighbours, and the coarser and finer texels that stood for the same place when it was farther or nearer.
#pragma once

#include "kernel/surface/mesh_point.hpp"
#include "kernel/texel/store.hpp"

namespace voxlume::VOXLUME_TARGET {

class Smoothing {
 public:
  VOXLUME_KERNEL Smoothing(const layout::TexelStore& tables, const Listed& listed)
      : store_(tables),
        listed_(listed),
        epoch_(tables.epoch),
        samples_(to_float(store_[listed.texel].samples())),
        own_(store_.moments(listed.texel)) {}

  /// With `most_samples`, a texel stands by itself.
  [[nodiscard]] VOXLUME_KERNEL Vec3 light(int most_samples) {
    const Square quarter = listed_.anchor.quarter, own = quarter.parent(), parent = own.parent();
    const Vec2 corner{to_float(own.u & 1), to_float(own.v & 1)}, slope = slopes();
    Page pages[11];
    for (int i = 0; i < 9; ++i) {
      const int du = 2 * (i % 3 - 1), dv = 2 * (i / 3 - 1);
      const Vec2 first{static_cast<float>(du) - corner.x, static_cast<float>(dv) - corner.y};
      const Float rise = 0.25f + 0.5f * to_float(quarter.plane & 1) + slope.x * (first.x + 0.5f) +
                         slope.y * (first.y + 0.5f);
      pages[i] = page_of({own.u + du, own.v + dv, own.plane + floor_to_int(rise), own.kind}, first, 1);
    }
    pages[9] = page_of(parent, {0.5f - to_float(own.u & 3), 0.5f - to_float(own.v & 3)}, 2);
    pages[10] = page_of(quarter, {-0.25f, -0.25f}, 0.5f);
    for (const Page& page : pages) add(page.index, page.first, page.step);
    const Float share = max(1.0f - samples_ / static_cast<float>(most_samples), 0.0f);
    return own_.light + pull_ * (share / (samples_ + share * weight_));
  }

 private:
  /// In texels, and in variances of a difference.
  static constexpr float reach = 3, tolerance = 9;

  /// How the surface climbs through the planes along u and v.
  [[nodiscard]] VOXLUME_KERNEL Vec2 slopes() const {
    const Vec3 n = unpack_normal(listed_.anchor.normal);
    const Mask x = listed_.anchor.quarter.axis() == 0, z = listed_.anchor.quarter.axis() == 2;
    const Float out = select(x, n.x, select(z, n.z, n.y));
    const auto along = [&](Float part) VOXLUME_LAMBDA {
      return select((listed_.anchor.source >= 0) & (abs(part) < 2.0f * abs(out)), -part / out, 0.0f);
    };
    return {along(select(x, n.y, n.x)), along(select(z, n.y, n.z))};
  }

  /// Its first texel is at `first` from ours, and they are `step` apart.
  struct Page {
    Int index;
    Vec2 first;
    float step;
  };

  [[nodiscard]] VOXLUME_KERNEL Page page_of(const Square& texel, Vec2 first, float step) const {
    return {store_.find(store_.key(texel), listed_.active), first, step};
  }

  VOXLUME_KERNEL void add(Int page, Vec2 first, float step) {
    for (int i = 0; i < layout::page_texels && any(page >= 0); ++i) {
      const Vec2 way{first.x + step * static_cast<float>(i & 1), first.y + step * static_cast<float>(i >> 1)};
      const TexelLight age = store_[page + i];
      const TexelMoments other = store_.moments(page + i);
      const Float samples = to_float(age.samples());
      const Vec3 change = other.light - own_.light;
      const Float noise = tolerance * (own_.variance() / samples_ + other.variance() / samples),
                  likeness = 1.0f - length_squared(change) / noise,
                  nearness = 1.0f - length_squared(way) * (1 / (reach * reach));
      const Mask counts = (page >= 0) & (page + i != listed_.texel) & (samples > 0.0f) &
                          (age.epoch() == epoch_) & (length_squared(change) < noise) & (nearness > 0.0f);
      const Float weight = samples * square(likeness) * nearness;
      pull_ = select(counts, pull_ + change * weight, pull_);
      weight_ = select(counts, weight_ + weight, weight_);
    }
  }

  TexelStore store_;
  const Listed& listed_;
  int epoch_;
  Float samples_;
  TexelMoments own_;
  Vec3 pull_ = splat(0.0f);
  Float weight_ = 0.0f;
};

}  // namespace voxlume::VOXLUME_TARGET
