#include "io/gltf/nodes.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "scene/limits.hpp"

namespace voxlume::io::gltf {
namespace {

/// `rotation` is a quaternion, x, y, z and w, of any length.
Transform compose(Double3 translation, std::array<double, 4> rotation, Double3 scale) {
  const Double3 axis{rotation[0], rotation[1], rotation[2]};
  const double w = rotation[3], norm = dot(axis, axis) + w * w;
  const auto turn = [&](Double3 v) {
    return norm > 0 ? v + cross(axis, cross(axis, v) + v * w) * (2 / norm) : v;
  };
  return {turn({scale.x, 0, 0}), turn({0, scale.y, 0}), turn({0, 0, scale.z}), translation};
}

Transform local_transform(const Value& node) {
  if (const Value matrix = node["matrix"]) {
    const auto m = matrix.numbers<16>({});
    return {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
  }
  return compose(node["translation"].vector({}), node["rotation"].numbers<4>({0, 0, 0, 1}),
                 node["scale"].vector({1, 1, 1}));
}

}  // namespace

Nodes::Nodes(const Document& document) : document_(document), nodes_(document["nodes"].size()) {
  const Value list = document["nodes"];
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    const Value node = list.at(i);
    nodes_[i].local = local_transform(node);
    nodes_[i].visible = node.extension("KHR_node_visibility")["visible"].flag(true);
    for (const Value& child : node["children"].items()) {
      nodes_[i].children.push_back(child.index_in(list));
      nodes_[child.whole()].parent = i;
    }
  }
  for (std::size_t i = 0; i < nodes_.size(); ++i) measure(i, 0);
}

void Nodes::measure(std::size_t index, int depth) {
  Node& node = nodes_[index];
  if (depth + std::max(node.height, 1) > limits::nesting)
    fail("its nodes nest more than {} deep", limits::nesting);
  if (node.height > 0) return;
  if (node.entered) fail("its nodes form a cycle through nodes[{}]", index);
  node.entered = true;
  int below = 0;
  for (const std::size_t child : node.children) {
    measure(child, depth + 1);
    below = std::max(below, nodes_[child].height);
    node.expanded = std::min(node.expanded + nodes_[child].expanded, limits::objects + 1);
  }
  node.height = below + 1;
}

std::vector<std::size_t> Nodes::roots() const {
  const Value scenes = document_["scenes"], chosen = document_["scene"];
  std::vector<std::size_t> result;
  if (scenes.size() == 0) {
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      if (!nodes_[i].parent) result.push_back(i);
    }
    return result;
  }
  const Value scene = chosen ? chosen.item_of(scenes) : scenes.at(0);
  for (const Value& root : scene["nodes"].items()) result.push_back(root.index_in(document_["nodes"]));
  return result;
}

void Nodes::visit(std::size_t index, const Transform& parent, std::vector<PlacedNode>& placed) const {
  const Node& node = nodes_[index];
  if (!node.visible) return;
  const Transform world = parent * node.local;
  placed[index].places.push_back(world);
  for (const std::size_t child : node.children) visit(child, world, placed);
}

std::vector<PlacedNode> Nodes::place() const {
  const std::vector<std::size_t> tops = roots();
  std::uint64_t count = 0;
  for (const std::size_t root : tops) count += nodes_[root].expanded;
  if (count > limits::objects) fail("its nodes expand to more than {} objects", limits::objects);

  std::vector<PlacedNode> placed;
  for (Value& node : document_["nodes"].items()) placed.push_back({std::move(node), {}});
  for (const std::size_t root : tops) visit(root, {}, placed);
  std::erase_if(placed, [](const PlacedNode& node) { return node.places.empty(); });
  return placed;
}

std::vector<Transform> Nodes::joints(const Value& skin, Accessors& accessors) const {
  std::vector<Transform> result;
  for (const Value& joint : skin["joints"].items()) {
    Transform world;
    for (std::optional node = joint.index_in(document_["nodes"]); node; node = nodes_[*node].parent) {
      world = nodes_[*node].local * world;
    }
    result.push_back(world);
  }
  if (const Value index = skin["inverseBindMatrices"]) {
    const Table& matrices = accessors.table(index);
    if (matrices.width != 16 || matrices.rows() < result.size())
      index.reject("lacks a matrix for each joint");
    for (std::size_t i = 0; i < result.size(); ++i) {
      const auto column = [&](std::size_t n) { return Double3(matrices.vector(i, 4 * n)); };
      result[i] = result[i] * Transform{column(0), column(1), column(2), column(3)};
    }
  }
  return result;
}

std::vector<Transform> instances_of(const Value& node, Accessors& accessors) {
  const Value attributes = node.extension("EXT_mesh_gpu_instancing")["attributes"];
  std::optional<std::size_t> count;
  const auto find = [&](std::string_view name) -> const Table* {
    if (!attributes[name]) return nullptr;
    const Table& table = accessors.table(attributes[name]);
    if (count.value_or(table.rows()) != table.rows()) attributes.reject("differ in length");
    count = table.rows();
    return &table;
  };
  const Table *translations = find("TRANSLATION"), *rotations = find("ROTATION"), *scales = find("SCALE");
  if (count > limits::objects) fail("it has more than {} objects", limits::objects);

  std::vector<Transform> result(count.value_or(1));
  for (std::size_t i = 0; i < result.size(); ++i) {
    std::array<double, 4> rotation{0, 0, 0, 1};
    for (std::size_t k = 0; rotations != nullptr && k < 4; ++k) rotation[k] = rotations->at(i, k);
    result[i] = compose(translations != nullptr ? Double3(translations->vector(i)) : Double3{}, rotation,
                        scales != nullptr ? Double3(scales->vector(i)) : Double3{1, 1, 1});
  }
  return result;
}

}  // namespace voxlume::io::gltf
