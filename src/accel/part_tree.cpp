#include "accel/part_tree.hpp"

#include <algorithm>
#include <mutex>
#include <numeric>
#include <utility>

#include "base/parallel.hpp"

namespace voxlume::accel {
namespace {

/// The most extra boxes, over the number of triangles. They go to triangles by the area of their own.
constexpr double splitting = 0.35;
/// A few triangles are quicker to test than to sort.
constexpr std::size_t least_to_split = 256;

/// How many boxes each triangle gets, as the index of its first and, at the end, their total.
struct Pieces {
  Box scene;
  std::vector<std::uint32_t> first;

  Pieces(const BvhInput& input, IndexRange range) : first(range.size() + 1) {
    std::vector<float> sizes(first.size() - 1);
    std::mutex mutex;
    parallel_ranges(sizes.size(), 4096, [&](std::size_t begin, std::size_t end) {
      Box all;
      for (std::size_t i = begin; i < end; ++i) {
        const auto [a, b, c] = corners_of(input, range.begin + i);
        const auto turned = [](Float4 v) { return Float4{v[1], v[2], v[0], 0}; };
        const Float4 normal = (b - a) * turned(c - a) - turned(b - a) * (c - a);
        // One with no area has no normal to shade with.
        if (normal[0] == 0 && normal[1] == 0 && normal[2] == 0) continue;
        const Box box{min(min(a, b), c), max(max(a, b), c)};
        sizes[i] = static_cast<float>(box.area());
        all.extend(box);
      }
      const std::scoped_lock lock(mutex);
      scene.extend(all);
    });
    const double mean =
        std::accumulate(sizes.begin(), sizes.end(), 0.0) / static_cast<double>(sizes.size() + 1);
    const double per_size = sizes.size() < least_to_split ? 0 : splitting / mean;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      first[i + 1] =
          first[i] +
          (sizes[i] > 0 ? 1 + static_cast<std::uint32_t>(std::min(sizes[i] * per_size, 255.0)) : 0);
    }
  }
};

}  // namespace

PartTree sort_part(const BvhInput& input, const BvhPart& part, int leaf_size) {
  const Pieces pieces(input, part.triangles);
  PartTree tree{part, Table<Primitive>(pieces.first.back() + part.spheres.size() + part.instances.size() +
                                       part.subtrees.size())};
  tree.triangles = tree.storage.span().first(pieces.first.back());
  parallel_for(part.triangles.size(), 1024, [&](std::size_t i) {
    const std::uint32_t id = part.triangles.begin + i, count = pieces.first[i + 1] - pieces.first[i];
    if (count > 0)
      split_triangle(corners_of(input, id), id, pieces.scene, tree.triangles.subspan(pieces.first[i], count));
  });
  Primitive* next = tree.storage.data() + tree.triangles.size();
  const auto collect = [&](IndexRange range, const auto& box_of) {
    const std::span<Primitive> boxes(std::exchange(next, next + range.size()), range.size());
    parallel_for(boxes.size(), 4096,
                 [&](std::size_t i) { boxes[i] = Primitive(box_of(range.begin + i), range.begin + i); });
    return boxes;
  };
  tree.spheres = collect(part.spheres, [&](std::size_t id) {
    const Float4 center = to_float4(input.spheres[id].center);
    return Box{center - input.spheres[id].radius, center + input.spheres[id].radius};
  });
  const auto collect_boxes = [&](const auto& items) {
    return collect({0, static_cast<std::uint32_t>(items.size())},
                   [&](std::size_t i) { return items[i].box; });
  };
  tree.instances = collect_boxes(part.instances);
  tree.subtrees = collect_boxes(part.subtrees);
  tree.root =
      join(join(build_binary_tree(tree.triangles, leaf_size), build_binary_tree(tree.spheres, leaf_size)),
           build_binary_tree(tree.instances, 1));
  tree.root = join(std::move(tree.root), build_binary_tree(tree.subtrees, 1));
  return tree;
}

}  // namespace voxlume::accel
