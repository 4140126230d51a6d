/// The cave's rock and lava: a floor and a roof over each point, which meet at the walls.
#pragma once

#include <array>

#include <voxlume/scene.hpp>

namespace voxlume::samples {

/// The same numbers on every platform, which the standard distributions do not promise.
class Dice {
 public:
  explicit Dice(int seed) : seed_(seed) {}
  double roll(double lowest = 0, double highest = 1);

 private:
  int seed_, rolls_ = 0;
};

/// Adds a block type that is made of `material`.
Voxel add_block(Scene& scene, VoxelGrid& grid, Material material);

/// Smooth values from 0 to 1, with bumps about `size` cells apart.
double bumps(double x, double y, int size);

class Cavern {
 public:
  static constexpr Int3 lower{-96, 0, -128}, upper{96, 88, 104};

  /// Cells from `floor` up to `roof` are air.
  struct Column {
    double floor = 0, roof = 0;
    double from_lava = 0;  ///< To the river's edge, and negative within it.

    [[nodiscard]] bool is_open() const { return roof - floor > 6; }
  };

  Cavern();

  /// Beyond the bounds it is the column at their edge, which is all rock.
  [[nodiscard]] const Column& at(double x, double z) const { return columns_.pixels[index(x, z)]; }
  [[nodiscard]] Double3 on_floor(double x, double z) const { return {x, at(x, z).floor, z}; }
  /// The x of the middle of the river.
  static double river(double z);

  void fill(Scene& scene, VoxelGrid& grid) const;

 private:
  [[nodiscard]] std::size_t index(double x, double z) const;
  /// A stalactite of length `down` over a stalagmite of height `up`.
  void drip(double x, double z, double radius, double down, double up);

  Raster<Column> columns_;
};

}  // namespace voxlume::samples
