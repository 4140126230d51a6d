/// Voxel art from code. A shape is a function from a position to a `Voxel`, which is nothing outside it.
///
///     Canvas canvas;
///     canvas.paint(shapes::box({-1, -1, -1}, {1, 1, 1}, Voxel::color(230, 90, 60)));
///     canvas.carve(shapes::sphere({0, 0, 0}, 1.3));
///     canvas.carve([](Double3 p) { return p.x + p.y + p.z > 2; });
///     canvas.add_to(scene, 64);
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <voxlume/scene.hpp>

namespace voxlume {

/// The voxel nearest to a linear colour.
Voxel voxel_of(Color color);

/// Returns a `Voxel`, an optional one, or whether a light grey one is there. It is called on many threads at
/// once.
template <class F, class Result = std::invoke_result_t<const F&, Double3>>
concept ShapeFunction = std::convertible_to<Result, std::optional<Voxel>> || std::same_as<Result, bool>;

/// Such a function, and a box outside which it is never asked. Painting it costs what that box covers.
class VoxelShape {
 public:
  /// Sets `voxels[i]`, which starts as nothing, to what is at `start + step * i`.
  using Row = std::function<void(Double3 start, Double3 step, std::span<Voxel> voxels)>;

  static constexpr Voxel grey = Voxel::color(231, 231, 231);
  static constexpr Bounds everywhere{{-1e30, -1e30, -1e30}, {1e30, 1e30, 1e30}};

  /// The same voxel everywhere.
  VoxelShape(Voxel voxel = grey);

  template <ShapeFunction F>
  VoxelShape(F function, const Bounds& bounds = everywhere)
      : VoxelShape(bounds, [f = std::move(function)](Double3 start, Double3 step, std::span<Voxel> voxels) {
          for (std::size_t i = 0; i < voxels.size(); ++i)
            voxels[i] = as_voxel(f(start + step * static_cast<double>(i)));
        }) {}

  /// For a shape that shares work along a line. A grid asks for upright ones.
  VoxelShape(const Bounds& bounds, Row row) : bounds_(bounds), row_(std::move(row)) {}

  [[nodiscard]] const Bounds& bounds() const { return bounds_; }
  [[nodiscard]] Voxel at(Double3 position) const;
  /// As a `Row` does, whatever `voxels` held.
  void sample(Double3 start, Double3 step, std::span<Voxel> voxels) const;

  /// The shape moved, with its colours. Throws `Error` if the transform has no inverse.
  friend VoxelShape operator*(const Transform& transform, VoxelShape shape);

 private:
  static Voxel as_voxel(std::optional<Voxel> voxel) { return voxel.value_or(Voxel{}); }
  static Voxel as_voxel(bool inside) { return inside ? grey : Voxel{}; }

  Bounds bounds_;
  Row row_;
};

/// Each is the part of `fill` that lies inside a solid. `fill` is a voxel, a function or any other shape.
namespace shapes {

VoxelShape sphere(Double3 center, double radius, VoxelShape fill = {});
/// From `lower` up to, but not including, `upper`.
VoxelShape box(Double3 lower, Double3 upper, VoxelShape fill = {});

// These stand upright on the middle of their base.
VoxelShape cylinder(Double3 base, double radius, double height, VoxelShape fill = {});
VoxelShape cone(Double3 base, double radius, double height, VoxelShape fill = {});
VoxelShape pyramid(Double3 base, double side, double height, VoxelShape fill = {});

/// The part of a box in which y is under `height(x, z)`.
VoxelShape height_field(Double3 lower, Double3 upper, std::function<double(double x, double z)> height,
                        VoxelShape fill = {});

/// Smooth values from 0 to 1, with bumps about one unit wide. Each further octave is half as wide and high.
double noise(Double3 position, std::uint32_t seed = 0, int octaves = 1);

}  // namespace shapes

/// `tint` paints only where there are voxels already.
enum class Brush { paint, carve, tint };

/// Changes the cells whose centres lie in the shape. Throws `Error` if its box is too large for a grid.
void paint(VoxelGrid& grid, const VoxelShape& shape, Brush brush = Brush::paint);

/// Shapes in the order of their painting, which become voxels at any resolution.
class Canvas {
 public:
  static constexpr int most_resolution = 16'384;

  /// Only this box is painted. Without one, it is the box around all that `paint` is given.
  explicit Canvas(const Bounds& bounds = {}) : bounds_(bounds) {}

  /// The voxel that is made of a material of the scene that the canvas will be added to.
  Voxel block(Id<Material> material);

  void apply(VoxelShape shape, Brush brush) { strokes_.emplace_back(std::move(shape), brush); }
  void paint(VoxelShape shape) { apply(std::move(shape), Brush::paint); }
  void carve(VoxelShape shape) { apply(std::move(shape), Brush::carve); }
  void tint(VoxelShape shape) { apply(std::move(shape), Brush::tint); }

  // `resolution` counts the cells along the longest side of the box. These throw `Error` if it is out of
  // range, or if there is no box and a painted shape has no bounds.

  /// Adds the grid and its object, which has the same size and place at every resolution.
  Id<Object> add_to(Scene& scene, int resolution, const Transform& place = {}) const;

  /// Its cells count from (0, 0, 0).
  [[nodiscard]] VoxelGrid grid(int resolution) const;
  /// From those cells to the space of the shapes.
  [[nodiscard]] Transform transform(int resolution) const;
  /// A measure of the work: the chunks of 32x32x32 cells that each shape's box touches, summed.
  [[nodiscard]] double chunks_touched(int resolution) const;

 private:
  [[nodiscard]] Bounds bounds() const;

  Bounds bounds_;
  std::vector<BlockType> block_types_;
  std::vector<std::pair<VoxelShape, Brush>> strokes_;
};

}  // namespace voxlume
