/// Choosing one of many lights.
#pragma once

#include "kernel/sampler.hpp"
#include "kernel/tables.hpp"
#include "layout/lights.hpp"

namespace voxlume::VOXLUME_TARGET {

struct Choice {
  Int index;
  Float rest;    ///< What the choice left of its random number, uniform in [0, 1) again.
  Float chance;  ///< 0 if no lamp can light the place. The alias table does not know it.
};

/// One number picks the alias table's slot, tosses its coin and goes on, so all three stay stratified.
VOXLUME_KERNEL Choice choose_by_alias(const layout::AliasSlot* slots, int count, Int u) {
  // The high word of u * count.
  const Int low = u & 0xffff, high = unsigned_shift(u, 16);
  const int count_low = count & 0xffff, count_high = count >> 16;
  const Int middle = high * count_low + unsigned_shift(low * count_low, 16);
  const Int slot = high * count_high + unsigned_shift(middle, 16) +
                   unsigned_shift((middle & 0xffff) + low * count_high, 16);
  // The low word has gaps as wide as the count, which a hash fills.
  const Float coin = to_unit(u * count + floor_to_int(to_unit(hash(u)) * static_cast<float>(count)));
  const auto entry = gather(slots, slot);
  const Float keep = entry[&layout::AliasSlot::keep];
  const Mask kept = coin < keep;
  return {select(kept, slot, entry[&layout::AliasSlot::alias]), rescale(coin, keep, kept), 0.0f};
}

/// Some lamps of the tree.
struct LampGroup {
  Vec3 center, axis;
  Float power, radius, spread;

  VOXLUME_KERNEL LampGroup(const Record<layout::LampNode::Group>& group, Int cone)
      : center(group[&layout::LampNode::Group::center]),
        axis(to_float(Cell{cone << 24, cone << 16, cone << 8} >> 24) * (1.0f / 127)),
        power(float_from_bits(group[&layout::LampNode::Group::power_and_radius] & 0xffff0000u)),
        radius(float_from_bits(group[&layout::LampNode::Group::power_and_radius] << 16)),
        spread(to_float(unsigned_shift(cone, 24)) * (1.0f / 127)) {}

  /// 1 over a typical distance to its lamps, given the way to its centre.
  [[nodiscard]] VOXLUME_KERNEL Float nearness(Vec3 toward) const {
    return 1.0f / sqrt(length_squared(toward) + 0.25f * square(radius) + 1e-30f);
  }
};

/// A place that wants light: from above its normal, or from all sides if that is zero.
struct Receiver {
  Vec3 position, normal;
  Float all_round;  ///< 1 if the normal is zero, and otherwise 0.

  /// About how much light a group gives it, and 0 only if it can give none (after Conty and Kulla 2018).
  [[nodiscard]] VOXLUME_KERNEL Float importance(const LampGroup& group) const {
    const Vec3 toward = group.center - position;
    const Float inverse = group.nearness(toward);
    const Float receives = saturate((dot(normal, toward) + group.radius) * inverse + all_round);
    const Float emits = saturate((group.radius - dot(group.axis, toward)) * inverse + group.spread);
    return group.power * receives * emits * square(inverse);
  }
};

/// For anything with an `importance`.
template <class Place>
VOXLUME_RARE Choice choose_by_tree(const layout::LampNode* nodes, const Place& at, Int random) {
  Choice choice{0, to_unit(random), 1.0f};
  for (int depth = 1; any(choice.index >= 0); ++depth) {
    const Mask going = choice.index >= 0;
    const Int row = max(choice.index, 0) * (sizeof(layout::LampNode) / 16);
    Float cones[4], links[4], worth[4];
    gather_rows(reinterpret_cast<const float*>(nodes->cones), row, cones);
    gather_rows(reinterpret_cast<const float*>(nodes->links), row, links);
    VOXLUME_UNROLL
    for (int i = 0; i < 4; ++i)
      worth[i] = at.importance(LampGroup({nodes->groups + i, row}, bits_of(cones[i])));

    const Float total = worth[0] + worth[1] + worth[2] + worth[3], goal = choice.rest * total;
    Float link = links[0], before = 0.0f, chosen = worth[0], sum = worth[0];
    VOXLUME_UNROLL
    for (int i = 1; i < 4; ++i) {
      const Mask later = (goal >= sum) & (worth[i] > 0.0f);
      link = select(later, links[i], link);
      before = select(later, sum, before);
      chosen = select(later, worth[i], chosen);
      sum = sum + worth[i];
    }
    // A float has too few digits for a deep tree, and so is drawn afresh now and then.
    const Float rest =
        depth % 5 == 0 ? to_unit(hash(random + depth)) : clamp((goal - before) / chosen, 0.0f, 1 - 0x1p-24f);
    const Mask found = chosen > 0.0f;
    choice = {select(going, select(found, bits_of(link), -1), choice.index), select(going, rest, choice.rest),
              select(going, select(found, choice.chance * (chosen / total), 0.0f), choice.chance)};
  }
  return {-1 - choice.index, choice.rest, choice.chance};
}

}  // namespace voxlume::VOXLUME_TARGET
