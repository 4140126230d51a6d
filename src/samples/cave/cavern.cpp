#include "samples/cave/cavern.hpp"

#include "samples/patterns.hpp"

namespace voxlume::samples {
namespace {

double ramp(double value, double from, double to) {
  const double t = std::clamp((value - from) / (to - from), 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

Cavern::Column column_at(double x, double z) {
  const double lake = ramp(z, -12, -44) * ramp(z, -92, -62);
  const double from_lava = std::abs(x - Cavern::river(z)) - 5 - 24 * lake - 6 * bumps(x, z, 11);
  // The river comes down two falls at the far end.
  const double edge = z + 7 * bumps(x, z, 13);
  const double level = 5 + 13 * ramp(edge, -70, -74) + 24 * ramp(edge, -85, -90);
  const double hills = 0.17 * from_lava + 8 * bumps(x + 40, z, 26) * ramp(from_lava, 0, 16);
  const double terraces = 3 * (std::floor(hills / 3) + ramp(std::fmod(hills, 3), 2.1, 3));
  const double bank = ramp(from_lava, 0, 4) * (1.5 + 1.3 * bumps(x, z, 5) + terraces);

  // 0 in the middle, and 1 at the walls.
  const double out = std::hypot(x / 84, std::pow(std::abs(z + 12) / 108, 2)) + 0.1 * bumps(x, z + 90, 20) +
                     0.04 * bumps(x, z, 6) - 0.04;
  const double vault = 74 * std::sqrt(std::max(1 - std::pow(out, 4), 0.0));
  return {.floor = level + bank + 26 * std::pow(out, 7),
          .roof = vault + 10 - 13 * bumps(x - 70, z, 22) - 4 * bumps(x, z + 30, 7),
          .from_lava = from_lava};
}

/// Slate in wavy beds, dark overhead, mossy where it is cool, and scorched beside the lava.
Voxel rock(Int3 cell, const Cavern::Column& column) {
  const auto [x, y, z] = Double3(cell);
  const double bed = bumps(y * 6 + 26 * bumps(x, z, 32), x / 8, 16);
  Paint paint = mix({122, 126, 156}, {184, 172, 172}, static_cast<float>(1.8 * bed - 0.4));
  if (y >= column.floor) paint = paint * static_cast<float>(1 - 0.2 * ramp(y, 35, 65));
  if (y < column.floor) {
    const double moss = ramp(column.from_lava, 7, 16) * bumps(x + 17, z, 9);
    if (y + 1 >= column.floor && moss > 0.45) paint = {96, 156, 130};
    paint = mix({156, 128, 116}, paint, static_cast<float>(column.from_lava / 7));
  }
  const Int3 shade(paint * (0.93f + 0.14f * hashed(cell.x + 191 * cell.y, cell.z)));
  return Voxel::color(shade.x, shade.y, shade.z);
}

/// From 0 for crust to 1 for the hottest. It streaks down the falls.
double heat(Int3 cell, const Cavern::Column& column) {
  const auto [x, y, z] = Double3(cell);
  const double along = z * 0.6 - y * 0.25;
  return 0.7 * bumps(x, along, 5) + 0.45 * bumps(x, along, 2) + 0.3 * ramp(column.from_lava, 0, -5) +
         0.14 * ramp(y, 5, 9) - 0.33;
}

}  // namespace

double Dice::roll(double lowest, double highest) {
  // Hashed twice, as one round leaves a pattern in consecutive rolls.
  const auto scattered = static_cast<int>(hashed(++rolls_, seed_) * (1 << 24));
  return lowest + (highest - lowest) * hashed(scattered, rolls_);
}

Voxel add_block(Scene& scene, VoxelGrid& grid, Material material) {
  grid.block_types.push_back({scene.add(std::move(material))});
  return Voxel::block(grid.block_types.size() - 1);
}

double bumps(double x, double y, int size) {
  constexpr int period = 512;
  return noise(static_cast<float>(x / period), static_cast<float>(y / period), period / size, period / size);
}

Cavern::Cavern() : columns_(upper.x - lower.x, upper.z - lower.z) {
  for (int z = lower.z; z < upper.z; ++z) {
    for (int x = lower.x; x < upper.x; ++x) columns_.pixels[index(x, z)] = column_at(x, z);
  }
  // Three that have met, as pillars.
  drip(-44, -14, 13, 58, 44);
  drip(48, -30, 12, 56, 44);
  drip(58, 26, 11, 52, 40);
  Dice dice(1);
  for (int i = 0; i < 260; ++i) {
    const double x = dice.roll(-80, 80), z = dice.roll(-100, 60), size = std::pow(dice.roll(), 3);
    const bool stands = i % 4 == 0 && at(x, z).from_lava > 12 && z < 30;
    drip(x, z, 2 + 3.5 * size, 6 + 20 * size, stands ? 5 + 14 * size : 0);
  }
}

double Cavern::river(double z) { return 3 + 11 * std::sin(z / 24 - 0.4) * ramp(z, -90, -30); }

void Cavern::fill(Scene& scene, VoxelGrid& grid) const {
  const auto lava = [&](Color emission) {
    return add_block(scene, grid, {.name = "lava", .color = {0.05f, 0.03f, 0.03f}, .emission = emission});
  };
  const std::array heats{lava({0.22f, 0.012f, 0.002f}), lava({0.9f, 0.07f, 0.002f}), lava({1.4f, 0.28f, 0}),
                         lava({1.9f, 0.7f, 0}), lava({2.7f, 1.6f, 0.04f})};
  grid.fill(lower, upper, [&](Int3 cell) {
    const Column& column = at(cell.x, cell.z);
    if (cell.y >= column.floor && cell.y < column.roof) return Voxel{};
    if (column.from_lava < 0 && cell.y < column.floor && column.is_open())
      return heats[std::clamp(static_cast<int>(heat(cell, column) * heats.size()), 0, 4)];
    // Rock that no air touches has one colour, which takes less time and memory.
    const auto bares = [&](int right, int back) {
      const Column& beside = at(cell.x + right, cell.z + back);
      return cell.y + 1 >= beside.floor && cell.y - 1 < beside.roof;
    };
    const bool is_bare = bares(0, 0) || bares(1, 0) || bares(-1, 0) || bares(0, 1) || bares(0, -1);
    return is_bare ? rock(cell, column) : Voxel::color(128, 128, 140);
  });
}

std::size_t Cavern::index(double x, double z) const {
  const int column = std::clamp(static_cast<int>(x - lower.x), 0, columns_.width - 1);
  const int row = std::clamp(static_cast<int>(z - lower.z), 0, columns_.height - 1);
  return static_cast<std::size_t>(row) * columns_.width + column;
}

void Cavern::drip(double x, double z, double radius, double down, double up) {
  const auto reach = static_cast<int>(radius);
  for (int back = -reach; back <= reach; ++back) {
    for (int right = -reach; right <= reach; ++right) {
      const double distance = std::hypot(right, back) * (0.8 + 0.4 * bumps(x + right, z + back, 3));
      const double share = std::pow(std::max(1 - distance / radius, 0.0), 1.6);
      Column& column = columns_.pixels[index(x + right, z + back)];
      column.roof -= down * share;
      column.floor += up * share;
    }
  }
}

}  // namespace voxlume::samples
