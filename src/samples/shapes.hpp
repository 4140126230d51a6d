/// Meshes from formulas, and a way to put them in a scene.
#pragma once

#include <functional>
#include <vector>

#include <voxlume/scene.hpp>

namespace voxlume::samples {

constexpr Double3 x_axis{1, 0, 0}, y_axis{0, 1, 0}, z_axis{0, 0, 1};

/// Turns about `axis`, and then moves to `place`.
Transform at(Double3 place, double degrees = 0, Double3 axis = y_axis);

using Path = std::vector<Double3>;

/// The path with each inner corner cut to a curve that starts at most `reach` from it.
Path rounded(const Path& path, double reach);

/// A smooth sheet over the unit square, which faces the side from which u runs right and v down. `point` is
/// also called just outside the square.
Mesh sheet(int columns, int rows, const std::function<Double3(double u, double v)>& point);

/// Turns a profile of (radius, height), from the top down, about the Y axis.
Mesh lathe(const Path& profile, int sides = 32);

/// Open at its ends. The path lies in a plane to which `across` is perpendicular.
Mesh tube(const Path& path, double radius, Double3 across = z_axis);

/// A box about the origin with rounded edges, whose faces swell by `bulge`. Its uvs are lengths.
Mesh rounded_box(Double3 size, double radius, Double3 bulge = {});

/// A group of parts that stand in one place in a scene.
struct Assembly {
  Scene& scene;
  Transform place{};

  [[nodiscard]] Assembly part(const Transform& where) const { return {scene, place * where}; }

  void add(Mesh mesh, Id<Material> material, const Transform& where = {}) const {
    scene.add(Object{scene.add(std::move(mesh)), material, place * where});
  }
  void box(Double3 center, Double3 size, Id<Material> material, double radius = 0.004) const {
    add(rounded_box(size, radius), material, at(center));
  }
  void ball(Double3 center, double radius, Id<Material> material) const {
    scene.add(Object{Sphere{radius}, material, place * at(center)});
  }
  /// An upright rectangle that faces +Z.
  void panel(Double3 center, double width, double height, Id<Material> material) const {
    add(rectangle_mesh(), material, at(center, 90, x_axis) * Transform::scale({width, 1, height}));
  }
};

}  // namespace voxlume::samples
