#include "accel/cluster_tree.hpp"

#include <algorithm>
#include <limits>
#include <memory>
#include <tuple>
#include <utility>

#include "base/parallel.hpp"

namespace voxlume::accel {
namespace {

using Clusters = std::span<Cluster>;

/// A node is built again when a quarter of its items have changed, or one with half its power has come.
constexpr double most_wear = 0.5;
/// It is first taken apart into this many clusters, and two more for each arrival. A power of four fills
/// its new nodes best.
constexpr std::size_t renewed_parts = 256;

struct Bin {
  static constexpr float far = std::numeric_limits<float>::infinity();
  Float3 lower{far, far, far}, upper{-far, -far, -far};
  float power = 0, count = 0;

  void add(const Bin& other) {
    *this = {min(lower, other.lower), max(upper, other.upper), power + other.power, count + other.count};
  }
  [[nodiscard]] Double3 size() const { return Double3(upper) - Double3(lower); }
};

Bin bin_of(const Cluster& part) {
  return {part.center, part.center, part.power, static_cast<float>(part.count)};
}

/// Two groups that are each small for their power. Every item also counts as a mean one, which keeps the tree
/// shallow: a packet takes as long as its deepest lane.
std::pair<Clusters, Clusters> halve(Clusters parts) {
  constexpr int bin_count = 8;
  Bin whole;
  for (const Cluster& part : parts) whole.add(bin_of(part));
  const Double3 size = whole.size();
  const int axis = size.x == max_component(size) ? 0 : size.y > size.z ? 1 : 2;
  const double start = whole.lower[axis], scale = size[axis] > 0 ? bin_count / size[axis] : 0;
  const auto index = [&](const Cluster& part) {
    return std::min(static_cast<int>((part.center[axis] - start) * scale), bin_count - 1);
  };
  const auto at = [&](std::size_t middle) { return std::pair{parts.first(middle), parts.subspan(middle)}; };
  if (parts.size() <= 8 || !(size[axis] > 0)) {
    std::ranges::sort(parts, {},
                      [&](const Cluster& part) { return std::pair{part.center[axis], ~part.link}; });
    return at(parts.size() / 2);
  }

  std::array<Bin, bin_count> bins;
  for (const Cluster& part : parts) bins[index(part)].add(bin_of(part));
  int best = 1;
  double least = Bounds::far;
  for (int split = 1; split < bin_count; ++split) {
    std::array<Bin, 2> sides;
    for (int i = 0; i < bin_count; ++i) sides[i < split ? 0 : 1].add(bins[i]);
    double cost = 0;
    for (const Bin& side : sides)
      cost += (side.power / whole.power + side.count / whole.count) * dot(side.size(), side.size());
    if (cost < least) std::tie(least, best) = std::pair{cost, split};
  }
  return at(std::ranges::partition(parts, [&](const Cluster& part) { return index(part) < best; }).begin() -
            parts.begin());
}

/// With no link. Some part has items.
Cluster joined(std::span<const Cluster> parts) {
  double power = 0;
  Double3 center, axis;
  for (const Cluster& part : parts) {
    if (part.count == 0) continue;
    power += part.power;
    center = center + Double3(part.center) * part.power;
    axis = axis + Double3(part.axis) * part.power;
  }
  Cluster whole{Float3(center / power), 0, Float3(axis / power), 0, static_cast<float>(power)};
  whole.lower = whole.upper = whole.center;
  for (const Cluster& part : parts) {
    if (part.count == 0) continue;
    const double by_sphere = length(Double3(part.center - whole.center)) + part.radius,
                 by_box = length(Double3(max(part.upper - whole.center, whole.center - part.lower)));
    whole.radius = std::max(whole.radius, static_cast<float>(std::min(by_sphere, by_box)));
    whole.lower = min(whole.lower, part.lower);
    whole.upper = max(whole.upper, part.upper);
    whole.spread = std::max(whole.spread, length(part.axis - whole.axis) + part.spread);
    whole.count += part.count;
  }
  whole.spread = std::min(whole.spread, 1 + length(whole.axis));
  return whole;
}

/// Each arrival goes to the nearest child, unless that would have to grow far for it.
std::array<Clusters, 4> share_out(Clusters arrivals, const ClusterTree::Children& children) {
  const auto choice = [&](const Cluster& arrival) {
    return &*std::ranges::min_element(children, {}, [&](const Cluster& child) {
      const Double3 apart(arrival.center - child.center);
      const double square = dot(apart, apart), growth = square - double{child.radius} * child.radius;
      return child.count > 0 ? square + child.count * std::max(growth, 0.0) : Bounds::far;
    });
  };
  std::array<Clusters, 4> shares;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const Clusters rest(std::ranges::partition(
        arrivals, [&](const Cluster& arrival) { return choice(arrival) == &children[i]; }));
    shares[i] = arrivals.first(arrivals.size() - rest.size());
    arrivals = rest;
  }
  return shares;
}

}  // namespace

/// Nodes that have no numbers yet, and so can be made on many threads.
struct ClusterTree::Draft {
  explicit Draft(Clusters parts) {
    std::array<Clusters, 4> groups;
    if (parts.size() <= groups.size()) {
      std::ranges::copy(parts, children.begin());
      return;
    }
    std::tie(groups[0], groups[2]) = halve(parts);
    for (const int i : {0, 2}) std::tie(groups[i], groups[i + 1]) = halve(groups[i]);
    const auto build = [&](std::size_t i) {
      if (groups[i].empty()) return;
      children[i] = groups[i].size() > 1 ? joined(groups[i]) : groups[i][0];
      if (groups[i].size() > 1) below[i] = std::make_unique<Draft>(groups[i]);
    };
    if (parts.size() > 4096) {
      parallel_for(groups.size(), 1, build);
    } else {
      for (std::size_t i = 0; i < groups.size(); ++i) build(i);
    }
  }

  Children children{};
  std::array<std::unique_ptr<Draft>, 4> below;
};

Cluster* ClusterTree::find(std::int32_t item) {
  if (item >= std::ssize(homes_) || homes_[item] == nowhere) return nullptr;
  if (homes_[item] < 0) return &arrivals_[~homes_[item]];
  return &*std::ranges::find_if(nodes_[homes_[item]].children,
                                [&](const Cluster& child) { return child.count > 0 && child.link == ~item; });
}

Cluster ClusterTree::put(std::int32_t item, Cluster cluster) {
  cluster.count = 1;
  cluster.link = ~item;
  cluster.lower = cluster.center - Float3{1, 1, 1} * cluster.radius;
  cluster.upper = cluster.center + Float3{1, 1, 1} * cluster.radius;
  // One that has not moved keeps its place, so lamps can flicker without wearing the tree.
  if (Cluster* found = find(item); found != nullptr && found->center == cluster.center) {
    for (std::int32_t node = homes_[item]; node > 0 && !nodes_[node].stale; node = nodes_[node].parent)
      nodes_[node].stale = true;
    return std::exchange(*found, cluster);
  }
  const Cluster was = erase(item);
  if (item >= std::ssize(homes_)) homes_.resize(item + 1, nowhere);
  homes_[item] = ~static_cast<std::int32_t>(arrivals_.size());
  arrivals_.push_back(cluster);
  return was;
}

Cluster ClusterTree::erase(std::int32_t item) {
  Cluster* found = find(item);
  if (found == nullptr) return {};
  const std::int32_t home = homes_[item];
  const Cluster was = std::exchange(*found, home < 0 ? arrivals_.back() : Cluster{});
  if (home < 0) {
    homes_[~found->link] = home;
    arrivals_.pop_back();
  }
  for (std::int32_t node = home; node > 0; node = nodes_[node].parent) {
    nodes_[node].stale = true;
    ++nodes_[node].erased;
  }
  homes_[item] = nowhere;
  return was;
}

std::vector<std::int32_t> ClusterTree::settle() {
  std::vector<Cluster> arrivals = std::exchange(arrivals_, {});
  write(0, {update(nodes_[0].children[0], arrivals)});
  return std::exchange(written_, {});
}

Cluster ClusterTree::update(Cluster cluster, std::span<Cluster> arrivals) {
  const std::int32_t index = cluster.link;
  if (arrivals.empty() && (index < 0 || !nodes_[index].stale)) return cluster;
  if (index < 0) return renew({cluster}, arrivals);

  Node& node = nodes_[index];
  node.stale = false;
  node.wear += (2.0 * std::exchange(node.erased, 0) + static_cast<double>(arrivals.size())) / cluster.count;
  for (const Cluster& arrival : arrivals) node.wear += arrival.power / cluster.power;
  const bool worn = node.wear > most_wear;
  Children children = node.children;
  const std::array<Clusters, 4> shares = share_out(worn ? Clusters() : arrivals, children);
  for (std::size_t i = 0; i < children.size(); ++i) children[i] = update(children[i], shares[i]);
  if (worn) {
    free_nodes_.push_back(index);
    return renew(children, arrivals);
  }
  write(index, children);
  Cluster whole = joined(children);
  whole.link = index;
  return whole;
}

Cluster ClusterTree::renew(const Children& children, std::span<const Cluster> arrivals) {
  std::vector<Cluster> parts(arrivals.begin(), arrivals.end()), closed;
  const auto bulk = [](const Cluster& part) {
    return part.count * (double{part.radius} * part.radius + 1e-300);
  };
  const auto take = [&](const Children& some) {
    for (const Cluster& part : some) {
      if (part.count == 0) continue;
      (part.link < 0 ? parts : closed).push_back(part);
      if (part.link >= 0) std::ranges::push_heap(closed, {}, bulk);
    }
  };
  take(children);
  while (!closed.empty() && parts.size() + closed.size() < renewed_parts + 2 * arrivals.size()) {
    std::ranges::pop_heap(closed, {}, bulk);
    free_nodes_.push_back(closed.back().link);
    closed.pop_back();
    take(nodes_[free_nodes_.back()].children);
  }
  parts.insert(parts.end(), closed.begin(), closed.end());
  if (parts.size() <= 1) return parts.empty() ? Cluster{} : parts[0];
  Cluster whole = joined(parts);
  whole.link = adopt(Draft(parts));
  return whole;
}

std::int32_t ClusterTree::adopt(const Draft& draft) {
  if (free_nodes_.empty()) {
    free_nodes_.push_back(static_cast<std::int32_t>(nodes_.size()));
    nodes_.emplace_back();
  }
  const std::int32_t index = free_nodes_.back();
  free_nodes_.pop_back();
  nodes_[index].wear = 0;
  Children children = draft.children;
  for (std::size_t i = 0; i < children.size(); ++i) {
    if (draft.below[i]) children[i].link = adopt(*draft.below[i]);
  }
  write(index, children);
  return index;
}

void ClusterTree::write(std::int32_t node, const Children& children) {
  nodes_[node].children = children;
  written_.push_back(node);
  for (const Cluster& child : children) {
    if (child.count > 0) (child.link < 0 ? homes_[~child.link] : nodes_[child.link].parent) = node;
  }
}

const ClusterTree::Children& ClusterTree::children(std::int32_t node) const {
  return nodes_[node > 0 ? node : std::max(nodes_[0].children[0].link, 0)].children;
}

bool ClusterTree::any_in(const Bounds& box, const std::function<bool(std::int32_t)>& accept,
                         std::int32_t node) const {
  return std::ranges::any_of(children(node), [&](const Cluster& child) {
    const Double3 center(child.center), gap = max(max(box.lower - center, center - box.upper), Double3{});
    // Floats have rounded at every level.
    if (child.count == 0 || length(gap) > child.radius + 1e-5 * (child.radius + length(center))) return false;
    return child.link < 0 ? accept(~child.link) : any_in(box, accept, child.link);
  });
}

}  // namespace voxlume::accel
