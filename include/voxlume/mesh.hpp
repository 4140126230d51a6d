#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <voxlume/math.hpp>

namespace voxlume {

/// A normal map's red runs along `direction`, and its green along `cross(normal, direction) * handedness`.
struct Tangent {
  Float3 direction{};
  float handedness = 1;
};

/// Indexed triangles. Each optional attribute is empty or has one entry for each position.
struct Mesh {
  std::vector<Float3> positions{};
  std::vector<std::array<std::uint32_t, 3>> triangles{};
  std::vector<Float3> normals{};  ///< Without them, or where they are zero, faces are flat.
  std::vector<Float2> uvs{};
  std::vector<Color> colors{};  ///< Linear, 0 to 1; they multiply the material's colour.
  std::vector<float> alphas{};  ///< 0 to 1; they multiply the material's opacity.
  std::vector<Float2> second_uvs{};
  std::vector<Tangent> tangents{};  ///< Without them, they follow from `uvs`.
};

/// The square from -0.5 to 0.5 in X and Z, facing +Y.
Mesh rectangle_mesh();

/// The cube from -0.5 to 0.5, facing outward.
Mesh box_mesh();

/// Close to a `Sphere` of radius 1, with the same texture coordinates.
Mesh sphere_mesh();

}  // namespace voxlume
