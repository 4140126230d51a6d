/// What the mesh readers' tests measure in a scene.
#pragma once

#include <voxlume/files.hpp>
#include <voxlume/scene.hpp>

#include "support/files.hpp"

namespace voxlume::testing {

inline const Mesh& mesh_of(const Scene& scene, std::size_t object = 0) {
  return scene.get(std::get<Id<Mesh>>(scene.get(Id<Object>{static_cast<std::uint32_t>(object)}).shape));
}

inline const Material& material_of(const Scene& scene, std::size_t object = 0) {
  return scene.get(scene.get(Id<Object>{static_cast<std::uint32_t>(object)}).material);
}

/// The areas of a mesh's triangles as seen from +Z, by whether they run anticlockwise.
struct Areas {
  double front = 0, back = 0;
};

inline Areas areas_of(const Mesh& mesh) {
  Areas areas;
  for (const auto& [a, b, c] : mesh.triangles) {
    const auto point = [&](std::uint32_t i) { return Double3(mesh.positions.at(i)); };
    const double area = cross(point(b) - point(a), point(c) - point(a)).z / 2;
    (area > 0 ? areas.front : areas.back) += std::abs(area);
  }
  return areas;
}

template <class T>
::testing::AssertionResult near(Vector3<T> actual, Double3 expected, double tolerance = 1e-6) {
  if (length(Double3(actual) - expected) <= tolerance) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "it is " << actual.x << ", " << actual.y << ", " << actual.z;
}

/// An uncompressed TGA file of one row.
inline std::string tga(std::initializer_list<Rgba8> texels) {
  std::string bytes{0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, static_cast<char>(texels.size()), 0, 1, 0, 32, 8};
  for (const Rgba8 texel : texels) {
    for (const std::uint8_t channel : {texel.b, texel.g, texel.r, texel.a})
      bytes += static_cast<char>(channel);
  }
  return bytes;
}

}  // namespace voxlume::testing
