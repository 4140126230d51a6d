#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include <voxlume/mesh.hpp>

#include "io/gltf/accessors.hpp"

namespace voxlume::io::gltf {

struct Pose {
  std::span<const double> morph_weights{};
  std::span<const Transform> joints{};  ///< Each joint's matrix times its inverse bind matrix.
};

/// The attributes that a material has a use for. A set is the n of TEXCOORD_n.
struct Needs {
  std::size_t uv_set = 0;
  std::optional<std::size_t> second_uv_set{};
  bool tangents = false, alphas = false;
};

/// False for points and lines.
bool has_triangles(const Value& primitive);

/// The triangles of a primitive that has them, with only the vertices that they use.
Mesh read_primitive(Document& document, Accessors& accessors, const Value& primitive, const Needs& needs,
                    const Pose& pose);

}  // namespace voxlume::io::gltf
