#pragma once

#include <cstddef>
#include <span>

#include <voxlume/mesh.hpp>

#include "io/gltf/accessors.hpp"

namespace voxlume::io::gltf {

struct Pose {
  std::span<const double> morph_weights{};
  std::span<const Transform> joints{};  ///< Each joint's matrix times its inverse bind matrix.
};

/// False for points and lines.
bool has_triangles(const Value& primitive);

/// The triangles of a primitive that has them, with only the vertices that they use.
Mesh read_primitive(Document& document, Accessors& accessors, const Value& primitive, std::size_t uv_set,
                    const Pose& pose);

}  // namespace voxlume::io::gltf
