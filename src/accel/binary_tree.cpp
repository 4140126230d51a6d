#include "accel/binary_tree.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "base/parallel.hpp"

namespace voxlume::accel {
namespace {

constexpr int bin_count = 32;
constexpr std::size_t parallel_subtree = 2048, parallel_binning = 65536;
/// Below this depth nodes are halved, which bounds the depth whatever the input.
constexpr int deepest_heuristic = 48;

/// Primitives, and the box around twice their centres.
struct Range {
  std::span<Primitive> primitives;
  Box centers;
};

Range measure(std::span<Primitive> primitives) {
  Range range{primitives, {}};
  for (const Primitive& primitive : primitives) range.centers.extend(primitive.twice_center());
  return range;
}

/// Equal slices of the centres' box along each axis.
class Slices {
 public:
  explicit Slices(const Range& range)
      : count(range.primitives.size() < 256 ? bin_count / 2 : bin_count), lower_(range.centers.lower) {
    const Float4 size = range.centers.upper - lower_;
    scale_ = size > 1e-30f ? 0.9999f * static_cast<float>(count) / size : Float4{};
  }
  [[nodiscard]] Int4 of(const Primitive& p) const {
    return __builtin_convertvector((p.twice_center() - lower_) * scale_, Int4);
  }

  int count;

 private:
  Float4 lower_, scale_;
};

struct Bins {
  std::array<std::array<Box, bin_count>, 3> boxes{};
  std::array<std::array<std::uint32_t, bin_count>, 3> counts{};

  Bins(std::span<const Primitive> primitives, const Slices& slices) {
    if (primitives.size() > parallel_binning) {
      merge_halves(primitives, slices);
      return;
    }
    for (const Primitive& primitive : primitives) {
      const Int4 slice = slices.of(primitive);
      const Box box = primitive;
      for (int axis = 0; axis < 3; ++axis) {
        boxes[axis][slice[axis]].extend(box);
        ++counts[axis][slice[axis]];
      }
    }
  }

 private:
  void merge_halves(std::span<const Primitive> primitives, const Slices& slices) {
    std::optional<Bins> other;
    const std::size_t half = primitives.size() / 2;
    parallel_invoke([&] { *this = Bins(primitives.first(half), slices); },
                    [&] { other.emplace(primitives.subspan(half), slices); });
    for (int axis = 0; axis < 3 && other; ++axis) {
      for (int i = 0; i < bin_count; ++i) {
        boxes[axis][i].extend(other->boxes[axis][i]);
        counts[axis][i] += other->counts[axis][i];
      }
    }
  }
};

/// Slices below `slice` go to the low child. No plane separates the primitives if `slice` is 0.
struct Plane {
  int axis = 0, slice = 0;
};

Plane best_plane(const Range& range, const Slices& slices, int leaf_size) {
  const Bins bins(range.primitives, slices);
  const int shift = std::countr_zero(static_cast<unsigned>(leaf_size));
  const auto cost = [&](const Box& box, std::uint32_t count) {
    return box.area() * ((count + leaf_size - 1) >> shift);
  };
  Plane best;
  double least = std::numeric_limits<double>::infinity();
  for (int axis = 0; axis < 3; ++axis) {
    std::array<double, bin_count> above;  // NOLINT(*-member-init)
    Box box;
    std::uint32_t count = 0;
    for (int i = slices.count - 1; i > 0; --i) {
      box.extend(bins.boxes[axis][i]);
      above[i] = cost(box, count += bins.counts[axis][i]);
    }
    box = {};
    count = 0;
    for (int i = 1; i < slices.count; ++i) {
      box.extend(bins.boxes[axis][i - 1]);
      count += bins.counts[axis][i - 1];
      const double total = cost(box, count) + above[i];
      if (total < least && count > 0 && count < range.primitives.size()) {
        least = total;
        best = {axis, i};
      }
    }
  }
  return best;
}

/// Lomuto's partition, which has no branch to mispredict. Returns the size of the low part.
std::size_t partition(std::span<Primitive> primitives, const Slices& slices, Plane plane) {
  std::size_t low = 0;
  for (Primitive& primitive : primitives) {
    const bool below = slices.of(primitive)[plane.axis] < plane.slice;
    std::swap(primitive, primitives[low]);
    low += below ? 1 : 0;
  }
  return low;
}

std::unique_ptr<BinaryNode> build(std::span<Primitive> primitives, int leaf_size, int depth) {
  auto node = std::make_unique<BinaryNode>();
  node->primitives = primitives;
  if (primitives.size() <= static_cast<std::size_t>(leaf_size)) {
    for (const Primitive& primitive : primitives) node->box.extend(primitive);
    node->box = node->box.padded();
    return node;
  }
  const Range range = measure(primitives);
  const Slices slices(range);
  const Plane plane = depth < deepest_heuristic ? best_plane(range, slices, leaf_size) : Plane{};
  const std::size_t split = plane.slice > 0 ? partition(primitives, slices, plane) : primitives.size() / 2;
  const auto build_low = [&] { node->low = build(primitives.first(split), leaf_size, depth + 1); };
  const auto build_high = [&] { node->high = build(primitives.subspan(split), leaf_size, depth + 1); };
  if (primitives.size() > parallel_subtree) {
    parallel_invoke(build_low, build_high);
  } else {
    build_low();
    build_high();
  }
  node->axis = plane.axis;
  node->box = node->low->box;
  node->box.extend(node->high->box);
  return node;
}

}  // namespace

std::unique_ptr<BinaryNode> build_binary_tree(std::span<Primitive> primitives, int leaf_size) {
  return primitives.empty() ? nullptr : build(primitives, leaf_size, 0);
}

std::unique_ptr<BinaryNode> join(std::unique_ptr<BinaryNode> a, std::unique_ptr<BinaryNode> b) {
  if (!a || !b) return a ? std::move(a) : std::move(b);
  Box box = a->box;
  box.extend(b->box);
  return std::make_unique<BinaryNode>(BinaryNode{box, std::move(a), std::move(b), 0, {}});
}

}  // namespace voxlume::accel
