#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "io/gltf/accessors.hpp"

namespace voxlume::io::gltf {

/// A node of the scene, and each place where it stands. The standard allows a node one parent, but some
/// exporters give it several.
struct PlacedNode {
  Value node;
  std::vector<Transform> places;
};

/// A file's node graph. Making one refuses cycles and graphs that are too deep.
class Nodes {
 public:
  explicit Nodes(const Document& document);

  /// The visible nodes of the default scene, in the file's order.
  [[nodiscard]] std::vector<PlacedNode> place() const;
  /// For each joint of a skin, the map from the mesh as stored to the world.
  [[nodiscard]] std::vector<Transform> joints(const Value& skin, Accessors& accessors) const;

 private:
  struct Node {
    Transform local;
    std::vector<std::size_t> children;
    std::optional<std::size_t> parent;
    bool visible = true, entered = false;
    int height = 0;              ///< Of its tree; 0 until measured.
    std::uint64_t expanded = 1;  ///< Nodes in its tree, with shared ones counted each time.
  };

  void measure(std::size_t index, int depth);
  [[nodiscard]] std::vector<std::size_t> roots() const;
  void visit(std::size_t index, const Transform& parent, std::vector<PlacedNode>& placed) const;

  const Document& document_;
  std::vector<Node> nodes_;
};

/// Where a node's mesh stands relative to the node: once, or as EXT_mesh_gpu_instancing says.
std::vector<Transform> instances_of(const Value& node, Accessors& accessors);

}  // namespace voxlume::io::gltf
