#pragma once

#include <vector>

#include <voxlume/scene.hpp>

#include "accel/bvh.hpp"
#include "render/upload/materials.hpp"

namespace voxlume::render {

/// A scene's meshes and spheres. Most are merged into the world; a large mesh that is used many times, and a
/// sphere that is stretched, or textured and turned,, is an instance.
struct GeometryTables {
  /// `bounds` has the box of each object, in the scene's own space.
  GeometryTables(const Scene& scene, const Transform& to_render, std::span<const Bounds> bounds,
                 const MaterialTables& materials, layout::BvhFormat format);

  Table<layout::Vertex> vertices;
  Table<layout::VertexPaint> paint;
  Table<layout::VertexDetail> details;
  Table<layout::Triangle> triangles;
  std::vector<layout::Sphere> spheres;
  std::vector<layout::Instance> instances;
  accel::BvhPart world;
  accel::Bvh bvh;

  /// The index of the object that a ray hit.
  [[nodiscard]] std::uint32_t object_at(std::int32_t source, std::int32_t primitive) const;

 private:
  std::vector<std::uint32_t> merged_ends_, merged_objects_, sphere_objects_, instance_objects_;
};

}  // namespace voxlume::render
