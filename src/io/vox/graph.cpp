#include "io/vox/graph.hpp"

#include <algorithm>
#include <cstdint>

#include "base/fail.hpp"
#include "scene/limits.hpp"

namespace voxlume::io::vox {
namespace {

/// A model turns about the corner of its middle cell.
Instance place(const Model& model, const Transform& transform) {
  return {&model, transform * Transform::translate(-Double3(model.size / 2))};
}

class Graph {
 public:
  explicit Graph(const Document& document) : document_(document) {}

  std::vector<Instance> expand() && {
    const int root = document_.nodes.begin()->first;
    measure(root, 0);
    expand(root, to_y_up);
    return std::move(instances_);
  }

 private:
  /// What a node expands to.
  struct Extent {
    std::uint64_t nodes = 1, voxels = 0;
    int depth = 1;
  };

  [[nodiscard]] bool is_visible(const Node& node) const {
    return !node.hidden && !(node.layer && document_.hidden_layers.contains(*node.layer));
  }

  static void check_depth(int depth) {
    if (depth > limits::nesting) fail("its scene graph is nested more than {} deep", limits::nesting);
  }

  /// Visits each node once, since a few shared nodes can stand for any number of instances.
  Extent measure(int id, int depth) {
    check_depth(depth);
    const auto [entry, is_new] = extents_.try_emplace(id);
    std::optional<Extent>& known = entry->second;
    if (known) return *known;
    if (!is_new) fail("node {} of its scene graph contains itself", id);
    if (!document_.nodes.contains(id)) fail("its scene graph has no node {}", id);
    const Node& node = document_.nodes.at(id);
    if (!is_visible(node)) return known.emplace(Extent{});

    Extent total;
    if (node.model) {
      if (static_cast<std::size_t>(*node.model) >= document_.models.size()) {
        fail("node {} shows model {} of {}", id, *node.model, document_.models.size());
      }
      total.voxels = document_.models[*node.model].count();
    }
    for (const int child : node.children) {
      const Extent extent = measure(child, depth + 1);
      total = {total.nodes + extent.nodes, total.voxels + extent.voxels,
               std::max(total.depth, extent.depth + 1)};
    }
    check_depth(total.depth);
    if (total.nodes > limits::objects) fail("its scene graph expands to more than {} nodes", limits::objects);
    if (total.voxels > limits::placed_voxels) fail("it places more than {} voxels", limits::placed_voxels);
    return known.emplace(total);
  }

  void expand(int id, const Transform& parent) {
    const Node& node = document_.nodes.at(id);
    if (!is_visible(node)) return;
    const Transform transform = parent * node.transform;
    if (node.model && document_.models[*node.model].count() > 0) {
      instances_.push_back(place(document_.models[*node.model], transform));
    }
    for (const int child : node.children) expand(child, transform);
  }

  const Document& document_;
  std::map<int, std::optional<Extent>> extents_;  ///< Empty while the node is being measured.
  std::vector<Instance> instances_;
};

}  // namespace

std::vector<Instance> instances_of(const Document& document) {
  if (!document.nodes.empty()) return Graph(document).expand();
  // Without a graph, the models are the frames of an animation.
  if (document.models.empty() || document.models.front().count() == 0) return {};
  return {place(document.models.front(), to_y_up)};
}

}  // namespace voxlume::io::vox
