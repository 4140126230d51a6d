/// The README's picture: an island of voxels, made in code. Usage: island OUTPUT [PARAMETER=VALUE...]
#include <cmath>
#include <random>

#include <voxlume/voxlume.hpp>

#include "program.hpp"

namespace {

using namespace voxlume;

constexpr int radius = 76, sea_level = 14;
constexpr Voxel water = Voxel::block(0), lamp = Voxel::block(1);

int height_at(int x, int z) {
  const auto hill = [&](double cx, double cz, double width) {
    return std::exp(-(std::pow(x - cx, 2) + std::pow(z - cz, 2)) / (width * width));
  };
  return static_cast<int>(6 + 27 * hill(-20, -16, 34) + 13 * hill(8, 22, 30) + 17 * hill(44, -22, 17) +
                          1.6 * std::sin(x * 0.17) * std::cos(z * 0.14));
}

/// The colour, a little lighter or darker from cell to cell.
Voxel mottled(Int3 cell, int r, int g, int b) {
  const int shade = static_cast<int>((cell.x * 73856093u ^ cell.y * 19349663u ^ cell.z * 83492791u) % 13) - 6;
  return Voxel::color(r + shade, g + shade, b + shade);
}

Voxel land(Int3 cell) {
  const int top = height_at(cell.x, cell.z);
  if (std::hypot(cell.x, cell.z) > radius) return {};
  if (cell.y > top) return cell.y <= sea_level ? water : Voxel{};
  if (cell.y < top - 3) return mottled(cell, 128, 112, 100);
  return top <= sea_level + 1 ? mottled(cell, 232, 212, 160)
         : cell.y == top      ? mottled(cell, 112, 164, 66)
                              : mottled(cell, 132, 96, 62);
}

void plant_tree(VoxelGrid& grid, Int3 root, int size, bool in_blossom) {
  const Int3 crown = root + Int3{0, size + 4, 0}, reach{size, size, size};
  grid.fill(root, crown + Int3{1, 0, 1}, [](Int3) { return Voxel::color(92, 64, 44); });
  const VoxelGrid before = grid;
  grid.fill(crown - reach, crown + reach + Int3{1, 1, 1}, [&](Int3 cell) {
    if (length(Double3(cell - crown) * Double3{1, 1.25, 1}) > size + 0.3) return before.get(cell);
    return in_blossom ? mottled(cell, 242, 160, 184) : mottled(cell, 58, 122, 62);
  });
}

void build_lighthouse(VoxelGrid& grid, Int3 base) {
  grid.fill(base - Int3{6, 0, 6}, base + Int3{7, 38, 7}, [&](Int3 cell) -> Voxel {
    const int y = cell.y - base.y;
    const double out = std::hypot(cell.x - base.x, cell.z - base.z);
    if (y < 27)
      return out > 5.4 - y / 14.0 ? land(cell)
             : y / 5 % 2 == 0     ? Voxel::color(240, 236, 228)
                                  : Voxel::color(200, 48, 40);
    if (y == 27 || y > 31) return out < (y == 27 ? 5.5 : 37.4 - y) ? Voxel::color(48, 52, 62) : Voxel{};
    return out < 2.6 ? lamp : Voxel{};
  });
}

Scene island() {
  Scene scene;
  VoxelGrid grid;
  grid.block_types = {
      {scene.add(
          Material{.color = {0.4f, 0.84f, 0.98f}, .roughness = 0.03f, .transmission = 1, .ior = 1.33f})},
      {scene.add(Material{.emission = {9, 5.5f, 1.6f}})}};
  grid.fill({-radius, 0, -radius}, {radius + 1, 48, radius + 1}, land);
  build_lighthouse(grid, {44, height_at(44, -22) - 2, -22});
  std::mt19937 random(5);
  for (int i = 0; i < 70; ++i) {
    const int x = static_cast<int>(random() % 84) - 60, z = static_cast<int>(random() % 110) - 55,
              y = height_at(x, z);
    if (y > sea_level + 2) plant_tree(grid, {x, y, z}, 3 + i % 3, i % 4 == 0);
  }
  scene.add(Object{scene.add(std::move(grid))});
  scene.settings.camera = {.azimuth_degrees = 24, .elevation_degrees = 22};
  scene.settings.sun.elevation_degrees = 33;
  return scene;
}

}  // namespace

int main(int argc, char** argv) { return run_example(island, "island.png", argc, argv); }
