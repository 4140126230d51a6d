/// Builds a BVH in any device's format.
#pragma once

#include <span>
#include <vector>

#include "accel/box.hpp"
#include "accel/pool.hpp"
#include "layout/bvh.hpp"
#include "layout/scene.hpp"

namespace voxlume::accel {

struct IndexRange {
  std::uint32_t begin = 0, end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
};

struct BoxedInstance {
  Box box;
  std::uint32_t id;
};

/// A tree that has been written.
struct Subtree {
  Box box{};
  std::int32_t link = layout::link_none;
};

/// What one tree holds. The tree of an instance holds no instances.
struct BvhPart {
  IndexRange triangles{}, spheres{};
  std::span<const BoxedInstance> instances{};
  std::span<const Subtree> subtrees{};  ///< A few, which become children of its root.
};

struct BvhInput {
  std::span<const layout::Vertex> vertices{};
  std::span<const layout::Triangle> triangles{};
  std::span<const layout::Sphere> spheres{};
  std::span<const BvhPart> parts{};
  std::span<const std::byte> memory{};  ///< That the subtrees lie in.
};

struct Bvh {
  Pool<std::byte> memory;      ///< A multiple of 64 bytes.
  std::vector<Subtree> roots;  ///< Of each part.
};

/// Triangles with no area are left out. Its links are right once its memory is put at `first_byte`, which is
/// a multiple of 64.
Bvh build_bvh(const BvhInput& input, layout::BvhFormat format, std::size_t first_byte = 0);

}  // namespace voxlume::accel
