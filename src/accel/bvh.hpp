/// Builds a BVH in any device's format.
#pragma once

#include <span>
#include <vector>

#include "base/memory.hpp"
#include "layout/bvh.hpp"
#include "layout/scene.hpp"

namespace voxlume::accel {

struct IndexRange {
  std::uint32_t begin = 0, end = 0;
};

/// What one tree holds. Only the world holds instances.
struct BvhPart {
  IndexRange triangles{}, spheres{}, instances{};
};

struct BvhInput {
  std::span<const layout::Vertex> vertices;
  std::span<const layout::Triangle> triangles;
  std::span<const layout::Sphere> spheres;
  std::span<const layout::Box> instance_bounds;
  std::span<const BvhPart> parts;
};

struct Bvh {
  Table<std::byte> memory;
  std::vector<std::int32_t> roots;  ///< A link for each part.
};

/// Triangles with no area are left out.
Bvh build_bvh(const BvhInput& input, layout::BvhFormat format);

}  // namespace voxlume::accel
