#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <voxlume/mesh.hpp>

namespace voxlume::io::obj {

/// All the faces of one material.
struct Part {
  std::string material;  ///< Empty for faces before any `usemtl`.
  Mesh mesh;
};

struct Geometry {
  std::vector<Part> parts;
  Transform transform;                 ///< Of every part.
  std::vector<std::string> libraries;  ///< The text of each `mtllib` statement.
};

/// Parses an OBJ file. Throws `Error` with the line.
Geometry read_geometry(std::string_view text, std::vector<std::string>& warnings);

}  // namespace voxlume::io::obj
