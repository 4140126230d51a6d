#include "accel/lamp_tree.hpp"

#include <algorithm>
#include <array>

#include <bit>

#include "base/parallel.hpp"

namespace voxlume::accel {
namespace {

using Lamps = std::span<LampBound>;

struct Bin {
  Bounds box;
  double power = 0, count = 0;

  void add(const Bin& other) {
    box.extend(other.box);
    power += other.power;
    count += other.count;
  }
};

Bin bin_of(const LampBound& lamp) { return {{Double3(lamp.center), Double3(lamp.center)}, lamp.power, 1}; }

/// Two groups that are each small for their power. Every lamp also counts as a mean one, which keeps the tree
/// shallow: a packet takes as long as its deepest lane.
std::pair<Lamps, Lamps> halve(Lamps lamps) {
  constexpr int bin_count = 8;
  Bin whole;
  for (const LampBound& lamp : lamps) whole.add(bin_of(lamp));
  const Double3 size = whole.box.size();
  const int axis = size.x == max_component(size) ? 0 : size.y > size.z ? 1 : 2;
  const auto index = [&](const LampBound& lamp) {
    return std::min(static_cast<int>((lamp.center[axis] - whole.box.lower[axis]) / size[axis] * bin_count),
                    bin_count - 1);
  };
  const auto at = [&](std::size_t middle) { return std::pair{lamps.first(middle), lamps.subspan(middle)}; };
  if (lamps.size() <= 8 || !(size[axis] > 0)) {
    std::ranges::sort(lamps, {}, [&](const LampBound& lamp) {
      return std::pair{lamp.center[axis], lamp.lamp};
    });
    return at(lamps.size() / 2);
  }

  std::array<Bin, bin_count> bins;
  for (const LampBound& lamp : lamps) bins[index(lamp)].add(bin_of(lamp));
  int best = 1;
  double least = Bounds::far;
  for (int split = 1; split < bin_count; ++split) {
    std::array<Bin, 2> sides;
    for (int i = 0; i < bin_count; ++i) sides[i < split ? 0 : 1].add(bins[i]);
    double cost = 0;
    for (const Bin& side : sides)
      cost += (side.power / whole.power + side.count / whole.count) * dot(side.box.size(), side.box.size());
    if (cost < least) std::tie(least, best) = std::pair{cost, split};
  }
  return at(std::ranges::partition(lamps, [&](const LampBound& lamp) { return index(lamp) < best; }).begin() -
            lamps.begin());
}

/// The high half of a positive float, rounded up.
std::uint32_t high_half(double value) {
  return (std::bit_cast<std::uint32_t>(static_cast<float>(std::max(value, 1e-30))) + 0xffff) >> 16;
}

void describe(Lamps lamps, layout::LampNode& node, int slot) {
  double power = 0;
  Double3 center, axis;
  for (const LampBound& lamp : lamps) {
    power += lamp.power;
    center = center + Double3(lamp.center) * lamp.power;
    axis = axis + Double3(lamp.normal) * lamp.power;
  }
  const auto middle = Float3(center / power);
  const auto bytes = Int3(axis / power * 127.01);
  const Float3 stored_axis = Float3(bytes) / 127;
  double radius = 0, spread = 0;
  for (const LampBound& lamp : lamps) {
    radius = std::max(radius, length(Double3(lamp.center - middle)) + lamp.radius);
    spread = std::max<double>(
        spread, lamp.normal == Float3{} ? 1 + length(stored_axis) : length(lamp.normal - stored_axis));
  }
  // Lamps that face every way give a quarter of what they would if all faced the receiver.
  const double facing = 0.25 + 0.75 * dot(stored_axis, stored_axis);
  node.groups[slot] = {{middle.x, middle.y, middle.z},
                       static_cast<std::int32_t>(high_half(power * facing) << 16 | high_half(radius))};
  node.cones[slot] = (bytes.x & 255) | (bytes.y & 255) << 8 | (bytes.z & 255) << 16 |
                     std::min(static_cast<int>(std::ceil(spread * 127)), 255) << 24;
}

/// Makes the tree `below`, which has no nodes if it is one lamp or none, a group of the root.
void attach(std::vector<layout::LampNode>& nodes, int slot, Lamps group,
            std::span<const layout::LampNode> below) {
  const auto first = static_cast<std::int32_t>(nodes.size());
  nodes[0].links[slot] = !below.empty() ? first : group.empty() ? -1 : ~group[0].lamp;
  for (layout::LampNode node : below) {
    for (std::int32_t& link : node.links) link += link >= 0 ? first : 0;
    nodes.push_back(node);
  }
}

/// Its nodes, the root first, with links that count from there.
std::vector<layout::LampNode> build(Lamps lamps) {
  std::array<Lamps, 4> groups;
  if (lamps.size() <= groups.size()) {
    for (std::size_t i = 0; i < lamps.size(); ++i) groups[i] = lamps.subspan(i, 1);
  } else {
    std::tie(groups[0], groups[2]) = halve(lamps);
    for (const int i : {0, 2}) std::tie(groups[i], groups[i + 1]) = halve(groups[i]);
  }
  std::vector<layout::LampNode> nodes(1);
  std::array<std::vector<layout::LampNode>, 4> below;
  const auto build_group = [&](std::size_t i) {
    if (!groups[i].empty()) describe(groups[i], nodes[0], static_cast<int>(i));
    if (groups[i].size() > 1) below[i] = build(groups[i]);
  };
  if (lamps.size() > 4096) {
    parallel_for(groups.size(), 1, build_group);
  } else {
    for (std::size_t i = 0; i < groups.size(); ++i) build_group(i);
  }
  for (int i = 0; i < std::ssize(groups); ++i) attach(nodes, i, groups[i], below[i]);
  return nodes;
}

}  // namespace

std::vector<layout::LampNode> build_lamp_tree(std::span<LampBound> bounds) { return build(bounds); }

std::vector<layout::LampNode> join_lamp_trees(std::span<const layout::LampNode> kept,
                                              std::span<LampBound> kept_bounds, std::span<LampBound> others) {
  if (kept_bounds.empty()) return build(others);
  std::vector<layout::LampNode> renumbered(kept.begin(), kept.end());
  for (layout::LampNode& node : renumbered) {
    for (std::int32_t& link : node.links) link = link >= 0 ? link : ~kept_bounds[~link].lamp;
  }
  if (others.empty()) return renumbered;
  std::vector<layout::LampNode> nodes{{.links = {-1, -1, -1, -1}}};
  describe(kept_bounds, nodes[0], 0);
  describe(others, nodes[0], 1);
  attach(nodes, 0, kept_bounds, renumbered);
  attach(nodes, 1, others, build(others));
  return nodes;
}

}  // namespace voxlume::accel
