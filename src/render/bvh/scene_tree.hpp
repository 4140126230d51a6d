/// A whole scene as one binary tree of boxes, to be looked at.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "accel/part_tree.hpp"
#include "render/upload/device_scene.hpp"

namespace voxlume::render {

/// It is sorted by the builder that sorts for the devices, but on down to single primitives, so it is the
/// same for all of them. Below an instance it goes on with that mesh's tree, and below a grid with a tree of
/// its chunks, each of which is then halved down to bricks and voxels.
class SceneTree {
 public:
  /// In one level.
  static constexpr std::size_t most_boxes = 1 << 20;

  /// A node's part of the circle of hues, in turns. Its children share that out by their sizes.
  struct Family {
    float first = 0, width = 1;
    std::uint32_t name = 0;  ///< A hash of the way from the root.
  };

  struct Box {
    Bounds bounds;
    const Transform* to_render;  ///< Lives as long as the tree.
    Family family;
  };

  /// The nodes at one depth, and the leaves above it.
  struct Level {
    int depth = 0;
    std::vector<Box> boxes;
    bool cut_short = false;  ///< The depth that was asked for has too many boxes.
  };

  SceneTree(const Scene& scene, const DeviceScene& built);
  SceneTree(const SceneTree&) = delete;
  SceneTree& operator=(const SceneTree&) = delete;

  /// With instances expanded.
  [[nodiscard]] std::uint64_t leaves() const { return leaves_; }
  [[nodiscard]] std::uint64_t nodes() const { return leaves_ > 0 ? 2 * leaves_ - 1 : 0; }

  /// Past the deepest, the deepest. Without a depth, the first with a few hundred boxes.
  [[nodiscard]] Level level(std::optional<int> depth) const;

 private:
  struct Chunk {
    std::shared_ptr<const VoxelChunk> voxels;
    Int3 corner;
  };

  /// The tree of the world, a mesh, a sphere or a grid.
  struct Shape {
    accel::PartTree tree;
    std::uint64_t leaves = 0;
    std::vector<Chunk> chunks;  ///< Of a grid.
  };

  struct Placement {
    const Shape* shape;
    Transform to_render;
  };

  /// A node of a shape's tree, or else some cells of a chunk.
  struct Branch {
    Box box;
    const Placement* in = nullptr;
    const accel::BinaryNode* node = nullptr;
    const Chunk* chunk = nullptr;
  };
  using Children = std::optional<std::array<Branch, 2>>;

  const Shape& prototype(const GeometryTables& geometry, const GeometryTables::Slot& slot);
  const Shape& grid(const Scene& scene, Id<VoxelGrid> id);
  static Branch branch_at(const Placement& in, const accel::BinaryNode& node);
  [[nodiscard]] Children children(const Branch& branch) const;
  static Children halves(const Branch& branch);

  std::map<std::pair<GeometryTables::Slot::Kind, std::uint32_t>, Shape> prototypes_;  ///< By first primitive.
  std::map<std::uint32_t, Shape> grids_;
  std::vector<Placement> instances_, placed_grids_;
  Shape world_shape_;
  Placement world_{&world_shape_, {}};
  std::uint64_t leaves_ = 0;
};

}  // namespace voxlume::render
