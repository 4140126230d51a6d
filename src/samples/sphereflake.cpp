/// Eric Haines's sphereflake, from the Standard Procedural Databases.
#include <array>
#include <string>

#include "samples/patterns.hpp"
#include "samples/samples.hpp"
#include "samples/shapes.hpp"

namespace voxlume::samples {
namespace {

/// 5,380,840 spheres. One more would be past the limit on a scene's objects.
constexpr int deepest = 7;

/// From a sphere of radius 1, whose parent is below it, to each of its children: six around its equator and
/// three on top, at the corners of a cuboctahedron.
std::array<Transform, 9> child_places() {
  const double lean = std::acos(std::sqrt(2.0 / 3)) / radians(1);
  std::array<Transform, 9> places;
  for (int i = 0; i < 9; ++i) {
    places[i] = Transform::rotate(y_axis, i < 6 ? 60 * i : 30 + 120 * i) *
                Transform::rotate(x_axis, i < 6 ? 90 : lean) * Transform::translate({0, 4.0 / 3, 0}) *
                Transform::scale(Double3{1, 1, 1} / 3);
  }
  return places;
}

/// `materials` are for this sphere and for each generation after it.
void grow(Scene& scene, const Transform& place, std::span<const Id<Material>> materials) {
  static const std::array children = child_places();
  scene.add(Object{Sphere{length(place.y)}, materials.front(), Transform::translate(place.origin)});
  if (materials.size() == 1) return;
  for (const Transform& child : children) grow(scene, place * child, materials.subspan(1));
}

std::vector<Id<Material>> add_generations(Scene& scene, int count) {
  const auto lacquer = [&](const char* name, Color color) {
    return scene.add(Material{.name = name, .color = color, .roughness = 0.1f, .specular = 1});
  };
  std::vector materials{add_preset(scene, "copper", [](Material& m) { m.roughness = 0.08f; }),
                        lacquer("blue", {0.01f, 0.09f, 0.36f}), lacquer("teal", {0.02f, 0.42f, 0.5f}),
                        lacquer("ivory", {0.85f, 0.82f, 0.72f}), lacquer("amber", {0.9f, 0.42f, 0.06f})};
  materials.resize(count, materials.back());
  return materials;
}

}  // namespace

AnimatedScene sphereflake(const Options& options) {
  const int depth = options.sphereflake_depth;
  if (depth < 0 || depth > deepest) {
    throw Error("sphereflake.depth must be 0 to " + std::to_string(deepest) + ", not " +
                std::to_string(depth));
  }
  Scene scene;
  grow(scene, Transform::translate(y_axis), add_generations(scene, depth + 1));
  scene.settings.camera = {.azimuth_degrees = 14, .elevation_degrees = 24};
  scene.settings.ground.color = {0.2f, 0.22f, 0.25f};
  scene.settings.film.width = 960;
  return {std::move(scene)};
}

}  // namespace voxlume::samples
