#pragma once

#include "render/upload/geometry.hpp"

namespace voxlume::render {

/// A mesh to be copied into the tables.
struct MeshCopy {
  const Mesh* mesh;
  Transform transform;
  std::int32_t bits;   ///< Of its triangles.
  bool solid = false;  ///< It is glass with an inside.
  std::uint64_t first_vertex = 0, first_triangle = 0;
};

/// The `layout::TriangleBits` of a mesh in this material, without the material itself.
std::int32_t triangle_bits(const Mesh& mesh, std::int32_t material_bits);

void write_mesh(const MeshCopy& copy, const GeometryTables& tables);

}  // namespace voxlume::render
