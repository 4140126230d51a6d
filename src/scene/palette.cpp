/// Halves the cluster with the most error until there are enough, and then refines them by Lloyd's method.
#include <voxlume/palette.hpp>

#include <algorithm>
#include <numeric>
#include <queue>
#include <tuple>

#include "base/parallel.hpp"

namespace voxlume {
namespace {

constexpr int refinements = 4;

/// About how much the eye minds a step of red, green and blue.
constexpr Double3 importance{2, 4, 3};

Double3 levels(Rgba8 color) { return Double3(Int3{color.r, color.g, color.b}); }

/// By channel.
Double3 squared_error(Double3 a, Double3 b) { return (a - b) * (a - b) * importance; }
double sum(Double3 v) { return v.x + v.y + v.z; }

struct Mean {
  Double3 total{};
  double weight = 0;

  void add(const Swatch& swatch) {
    total = total + levels(swatch.color) * swatch.weight;
    weight += swatch.weight;
  }
  [[nodiscard]] Double3 value() const { return total / weight; }
};

struct ColorCluster {
  std::span<std::uint32_t> members;
  double error = 0;  ///< 0 if all are of one colour.
  int axis = 0;      ///< Along which they differ most.
  double cut = 0;    ///< Some members lie above it, and some do not.

  ColorCluster(std::span<const Swatch> swatches, std::span<std::uint32_t> chosen) : members(chosen) {
    Mean mean;
    Bounds box;
    for (const std::uint32_t i : members) {
      mean.add(swatches[i]);
      box.extend(levels(swatches[i].color));
    }
    Double3 errors;
    for (const std::uint32_t i : members)
      errors = errors + squared_error(levels(swatches[i].color), mean.value()) * swatches[i].weight;
    errors = errors * min(box.size(), {1, 1, 1});  // Rounding leaves an error even where there is none.
    error = sum(errors);
    while (errors[axis] < max_component(errors)) ++axis;
    cut = std::max(std::min(mean.value()[axis], box.upper[axis] - 1), box.lower[axis]);
  }

  bool operator<(const ColorCluster& other) const { return error < other.error; }
};

/// The number of each swatch's cluster.
std::vector<std::uint32_t> split(std::span<const Swatch> swatches, std::size_t most) {
  std::vector<std::uint32_t> order(swatches.size());
  std::iota(order.begin(), order.end(), 0);
  const auto group_of = [&](std::uint32_t i) { return swatches[i].group; };
  std::ranges::stable_sort(order, {}, group_of);
  std::priority_queue<ColorCluster> clusters;
  for (auto first = order.begin(); first != order.end();) {
    const auto end = std::ranges::upper_bound(order, group_of(*first), {}, group_of);
    clusters.emplace(swatches, std::span(first, end));
    first = end;
  }
  while (!clusters.empty() && clusters.size() < most && clusters.top().error > 0) {
    const ColorCluster worst = clusters.top();
    clusters.pop();
    const auto middle = std::partition(worst.members.begin(), worst.members.end(), [&](std::uint32_t i) {
      return levels(swatches[i].color)[worst.axis] <= worst.cut;
    });
    clusters.emplace(swatches, std::span(worst.members.begin(), middle));
    clusters.emplace(swatches, std::span(middle, worst.members.end()));
  }
  std::vector<std::uint32_t> numbers(swatches.size());
  for (; !clusters.empty(); clusters.pop()) {
    for (const std::uint32_t i : clusters.top().members) numbers[i] = clusters.size() - 1;
  }
  return numbers;
}

std::tuple<std::uint32_t, int> search_key(const Swatch& swatch) { return {swatch.group, swatch.color.g}; }

/// Of the clusters that have members, in the order of `search_key`.
std::vector<Swatch> means_of(std::span<const Swatch> swatches, std::span<const std::uint32_t> numbers) {
  std::vector<Mean> means(std::ranges::max(numbers) + 1);
  std::vector<Swatch> entries(means.size());
  for (std::size_t i = 0; i < swatches.size(); ++i) {
    means[numbers[i]].add(swatches[i]);
    entries[numbers[i]].group = swatches[i].group;
  }
  for (std::size_t i = 0; i < means.size(); ++i) {
    entries[i].weight = means[i].weight;
    if (means[i].weight == 0) continue;
    const Vector3<std::uint8_t> color(means[i].value() + Double3{0.5, 0.5, 0.5});
    entries[i].color = {color.x, color.y, color.z};
  }
  std::erase_if(entries, [](const Swatch& entry) { return entry.weight == 0; });
  std::ranges::stable_sort(entries, {}, search_key);
  return entries;
}

/// Looks both ways from the swatch's own green, until green alone rules out the rest.
std::uint32_t nearest(const std::vector<Swatch>& entries, const Swatch& swatch) {
  const std::ptrdiff_t start =
      std::ranges::lower_bound(entries, search_key(swatch), {}, search_key) - entries.begin();
  std::uint32_t best = 0;
  double least = Bounds::far;
  for (const int step : {1, -1}) {
    for (std::ptrdiff_t i = step > 0 ? start : start - 1; i >= 0 && i < std::ssize(entries); i += step) {
      const Double3 errors = squared_error(levels(entries[i].color), levels(swatch.color));
      if (entries[i].group != swatch.group || errors.y >= least) break;
      if (sum(errors) < least) std::tie(least, best) = std::tuple(sum(errors), i);
    }
  }
  return best;
}

}  // namespace

Palette quantize(std::span<const Swatch> swatches, std::size_t most) {
  if (swatches.empty()) return {};
  Palette palette{.indices = split(swatches, most)};
  for (int round = 0; round < refinements; ++round) {
    palette.entries = means_of(swatches, palette.indices);
    parallel_for(swatches.size(), 4096,
                 [&](std::size_t i) { palette.indices[i] = nearest(palette.entries, swatches[i]); });
  }
  for (Swatch& entry : palette.entries) entry.weight = 0;
  for (std::size_t i = 0; i < swatches.size(); ++i)
    palette.entries[palette.indices[i]].weight += swatches[i].weight;
  return palette;
}

}  // namespace voxlume
