#pragma once

#include <span>

#include <voxlume/scene.hpp>
#include <voxlume/settings.hpp>

namespace voxlume::render {

/// Where a scene is drawn: near the origin, where floats are finest, with Y up.
///
/// A grid whose voxels lie far from its own origin is the resident part of a world, and so is where the
/// camera is. Render space then stays near the largest such grid, whatever else the scene holds.
class RenderSpace {
 public:
  RenderSpace() = default;
  /// `all` is around the scene.
  RenderSpace(const Scene& scene, const Bounds& all, UpAxis up);

  /// After edits of the grids of these objects, or any others, moves if it must. Returns whether it did.
  bool follow(const Scene& scene, const Bounds& all, std::span<const std::uint32_t> objects);

  Transform to_render;

 private:
  void consider(const Scene& scene, std::uint32_t object);
  [[nodiscard]] const VoxelGrid* world(const Scene& scene) const;
  void center_on(const Bounds& all);

  Transform upright_;
  Id<Object> world_;
};

}  // namespace voxlume::render
