#pragma once

#include <map>
#include <span>
#include <vector>

#include <voxlume/scene.hpp>

namespace voxlume {

/// The boxes of a valid scene, in a time that grows with its objects plus its triangles, not their product.
class Extents {
 public:
  explicit Extents(const Scene& scene);

  /// After these meshes and objects have changed. The objects include all that use a changed mesh or grid.
  void update(const Scene& scene, std::span<const std::uint32_t> meshes,
              std::span<const std::uint32_t> objects);

  std::vector<Bounds> each;  ///< Around each visible object; a little loose for a turned copy of a mesh.
  Bounds all;                ///< Exact.

  /// Some neighbouring vertices of a mesh.
  struct Cluster {
    Bounds box;
    std::vector<Float3> points;
  };

 private:
  const std::vector<Cluster>& clusters_of(const Scene& scene, Id<Mesh> id);
  [[nodiscard]] Bounds node(std::size_t index) const;
  void join(std::size_t index);
  void set(std::size_t object, const Bounds& box);
  [[nodiscard]] std::size_t farthest(Double3 Bounds::* side, int axis) const;

  std::vector<char> loose_;  ///< For each object, whether its box may be.
  /// Node 1 is around everything, and node i around nodes 2i and 2i + 1. Past its end they are the objects.
  std::vector<Bounds> tree_;
  std::map<std::uint32_t, std::vector<Cluster>> clusters_;  ///< Of the meshes that edits have needed.
};

}  // namespace voxlume
