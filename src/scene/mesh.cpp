#include <voxlume/mesh.hpp>

namespace voxlume {
namespace {

/// Appends the square about `center` whose texture has its right along `right` and its top along `up`.
void add_square(Mesh& mesh, Float3 center, Float3 right, Float3 up) {
  const auto first = static_cast<std::uint32_t>(mesh.positions.size());
  for (const Float2 uv : {Float2{0, 1}, Float2{1, 1}, Float2{1, 0}, Float2{0, 0}}) {
    mesh.positions.push_back(center + right * (uv.x - 0.5f) + up * (0.5f - uv.y));
    mesh.uvs.push_back(uv);
  }
  mesh.triangles.push_back({first, first + 1, first + 2});
  mesh.triangles.push_back({first, first + 2, first + 3});
}

}  // namespace

Mesh rectangle_mesh() {
  Mesh mesh;
  add_square(mesh, {}, {1, 0, 0}, {0, 0, -1});
  return mesh;
}

Mesh sphere_mesh() {
  constexpr std::uint32_t rows = 32, columns = 64;
  Mesh mesh;
  for (std::uint32_t row = 0; row <= rows; ++row) {
    for (std::uint32_t column = 0; column <= columns; ++column) {
      // Points on the seam and at the poles coincide exactly, which keeps the mesh closed.
      const double polar = radians(180.0 * row / rows),
                   turn = radians(360.0 * (column % columns) / columns - 180);
      const double ring = row % rows == 0 ? 0 : std::sin(polar);
      mesh.positions.push_back(
          Float3(Double3{ring * std::sin(turn), std::cos(polar), ring * std::cos(turn)}));
      mesh.uvs.push_back({static_cast<float>(column) / columns, static_cast<float>(row) / rows});
      if (row == rows || column == columns) continue;
      const std::uint32_t top = row * (columns + 1) + column, bottom = top + columns + 1;
      if (row > 0) mesh.triangles.push_back({top, bottom, top + 1});
      if (row + 1 < rows) mesh.triangles.push_back({top + 1, bottom, bottom + 1});
    }
  }
  mesh.normals = mesh.positions;
  return mesh;
}

Mesh box_mesh() {
  Mesh mesh;
  for (int face = 0; face < 6; ++face) {
    Float3 normal;
    normal[face / 2] = face % 2 == 0 ? 1 : -1;
    const Float3 up = normal.y == 0 ? Float3{0, 1, 0} : Float3{0, 0, -normal.y};
    add_square(mesh, normal / 2, cross(up, normal), up);
  }
  return mesh;
}

}  // namespace voxlume
