/// What stands and grows in the cavern.
#include "samples/cave/cavern.hpp"
#include "samples/patterns.hpp"
#include "samples/samples.hpp"
#include "samples/shapes.hpp"

namespace voxlume::samples {
namespace {

Int3 cell_of(Double3 point) {
  return Int3(Double3{std::floor(point.x), std::floor(point.y), std::floor(point.z)});
}

/// Crystals, sparks and living things are in a grid of their own, with this many cells to one of the rock's.
constexpr double fineness = 2;

/// From a crystal's foot to its tip.
using Shades = std::array<Voxel, 6>;

struct Mineral {
  Shades shades;
  Color halo;
};

/// An arch over the river, with lanterns on its parapets.
void add_bridge(Scene& scene, VoxelGrid& grid) {
  constexpr int z = 0, half_span = 22, half_width = 3;
  const Voxel lantern = add_block(scene, grid, {.name = "lantern", .emission = {14, 7.5f, 1.2f}});
  const auto middle = static_cast<int>(Cavern::river(z));
  std::vector<PlacedVoxel> stones;
  for (int along = -half_span; along <= half_span; ++along) {
    const double t = static_cast<double>(along) / half_span;
    const auto deck = static_cast<int>(21.9 - 8 * t * t);
    const auto soffit = static_cast<int>(4 + 16.7 * std::sqrt(std::max(1 - 1.9 * t * t, 0.0)));
    for (int across = -half_width; across <= half_width; ++across) {
      const bool has_post = std::abs(across) == half_width && along % 7 == 0;
      for (int y = soffit; y <= deck + (has_post ? 3 : 0); ++y) {
        const Int3 stone(Paint{226, 208, 184} * (0.78f + 0.25f * hashed((along + 64 + y) / 2, y)));
        stones.push_back({{middle + along, y, z + across},
                          y == deck + 3 ? lantern : Voxel::color(stone.x, stone.y, stone.z)});
      }
    }
  }
  grid.set(stones);
}

/// As with the crystals, these give the light that the lava could not give and keep its colour.
void add_lava_light(Scene& scene, const Cavern& cavern) {
  for (int z = -80; z <= 64; z += 16) {
    const float strength = z < -24 ? 480 : 230;
    scene.add(
        PointLight{cavern.on_floor(Cavern::river(z), z) + y_axis * 8, Color{1, 0.3f, 0.03f} * strength});
  }
}

class Garden {
 public:
  Garden(Scene& scene, const Cavern& cavern) : scene_(scene), cavern_(cavern) {}

  void add_crystals() {
    const Mineral blue{shades("blue crystal", {0.005f, 0.1f, 0.55f}, {0.1f, 1.9f, 2.4f}), {0.02f, 0.5f, 1}};
    const Mineral violet{shades("violet crystal", {0.13f, 0.015f, 0.5f}, {2, 0.35f, 2.3f}), {0.6f, 0.1f, 1}};
    cluster(cavern_.on_floor(-35, 22), 26, blue);
    cluster(cavern_.on_floor(-62, -2), 22, blue);
    cluster(cavern_.on_floor(-42, -56), 17, blue);
    cluster(cavern_.on_floor(-12, 36), 8, blue);
    cluster(cavern_.on_floor(-44, 66), 22, blue);
    cluster(cavern_.on_floor(41, 4), 23, violet);
    cluster(cavern_.on_floor(38, -62), 15, violet);
    cluster(cavern_.on_floor(33, 28), 9, violet);
    cluster(cavern_.on_floor(46, 72), 20, violet);
  }

  /// Each hangs under the roof on a thread too fine to see.
  void add_glow_worms() {
    const std::array worms{glow("glow-worm", {0.3f, 4.5f, 6}), glow("glow-worm", {0.08f, 1, 2.6f}),
                           glow("glow-worm", {0.15f, 2.2f, 1.7f})};
    for (int count = 0; count < 3000;) {
      const double x = dice_.roll(-84, 84), z = dice_.roll(-110, 96);
      const Cavern::Column& column = cavern_.at(x, z);
      if (column.roof - column.floor < 20 || dice_.roll(0.25, 0.9) > bumps(x + 200, z, 18)) continue;
      put({x, column.roof - 0.01 - 4 * std::pow(dice_.roll(), 4), z}, worms[count++ % worms.size()]);
    }
  }

  void add_embers() {
    const Voxel ember = glow("ember", {4, 1.5f, 0.02f});
    for (int count = 0; count < 90;) {
      const double x = dice_.roll(-40, 40), z = dice_.roll(-90, 40);
      if (cavern_.at(x, z).from_lava > 0) continue;
      put(cavern_.on_floor(x, z) + y_axis * (2 + 26 * std::pow(dice_.roll(), 2)), ember);
      ++count;
    }
  }

  void add_mushrooms() {
    const Voxel cap = glow("mushroom", {0.1f, 1.3f, 0.7f}), stalk = Voxel::color(220, 216, 196);
    for (int count = 0; count < 110;) {
      const double x = dice_.roll(-80, 80), z = dice_.roll(-100, 60);
      const Cavern::Column& column = cavern_.at(x, z);
      if (!column.is_open() || column.from_lava < 9 || bumps(x + 17, z, 9) < 0.7) continue;
      Int3 cell = cell_of(Double3{x, std::ceil(column.floor), z} * fineness);
      const int height = 1 + count++ % 3, reach = height > 1 ? 1 : 0;
      for (int i = 0; i < height; ++i, ++cell.y) edits_.push_back({cell, stalk});
      for (int right = -reach; right <= reach; ++right) {
        for (int back = -reach; back <= reach; ++back)
          edits_.push_back({cell + Int3{right, right == 0 && back == 0 ? reach : 0, back}, cap});
      }
    }
  }

  Object finish() {
    grid_.set(edits_);
    return {scene_.add(std::move(grid_)), {}, Transform::scale(Double3{1, 1, 1} / fineness)};
  }

 private:
  void put(Double3 point, Voxel voxel) { edits_.push_back({cell_of(point * fineness), voxel}); }

  Voxel glow(const char* name, Color emission) {
    return add_block(scene_, grid_, {.name = name, .color = {0.15f, 0.15f, 0.15f}, .emission = emission});
  }

  Shades shades(const char* name, Color foot, Color tip) {
    const auto shade = [&](float t) { return glow(name, foot + (tip - foot) * t); };
    return {shade(0), shade(0.07f), shade(0.18f), shade(0.36f), shade(0.62f), shade(1)};
  }

  /// A pointed prism. Its faces differ in shade, as all would otherwise glow alike and look flat.
  void crystal(Double3 foot, Double3 direction, double height, const Shades& shades) {
    const double radius = 1 + 0.095 * height;
    const Double3 side = normalize(cross(direction, z_axis)), front = cross(side, direction);
    const Int3 reach = cell_of(Double3{1, 1, 1} * (radius + 2));
    const Int3 a = cell_of(foot), b = cell_of(foot + direction * height);
    const Int3 lower = min(a, b) - reach, upper = max(a, b) + reach;
    for (int x = lower.x; x <= upper.x; ++x) {
      for (int y = lower.y; y <= upper.y; ++y) {
        for (int z = lower.z; z <= upper.z; ++z) {
          const Double3 offset = Double3(Int3{x, y, z}) - foot;
          const double t = dot(offset, direction) / height, u = dot(offset, side), v = dot(offset, front);
          if (t < -0.1 || std::abs(u) + std::abs(v) > radius * std::min(1 + 0.3 * t, 4.5 * (1 - t))) continue;
          const auto shade = static_cast<int>(3.4 * t + (u > 0 ? 1.6 : 0) + (v > 0 ? 0 : 0.7));
          edits_.push_back({{x, y, z}, shades[std::clamp(shade, 0, 5)]});
        }
      }
    }
  }

  /// One tall crystal in a ring of smaller ones that lean away from it.
  void cluster(Double3 foot, double height, const Mineral& mineral) {
    const auto& [shades, halo] = mineral;
    // Crystals bright enough to light the rock like this would show as white.
    for (const double degrees : {20, 140, 260}) {
      const Double3 place = foot + Transform::rotate(y_axis, degrees).vector(x_axis) * (0.6 * height);
      scene_.add(PointLight{cavern_.on_floor(place.x, place.z) + y_axis * (0.3 * height),
                            halo * static_cast<float>(0.24 * height * height)});
    }
    constexpr int ring = 6;
    foot = foot * fineness;
    height *= fineness;
    for (int i = 0; i < ring; ++i) {
      const Double3 out = Transform::rotate(y_axis, 360 * (i + dice_.roll(0, 0.6)) / ring).vector(x_axis);
      const Double3 direction = normalize(y_axis + out * dice_.roll(0.45, 1.1));
      crystal(foot + out * (0.13 * height), direction, height * dice_.roll(0.4, 0.7), shades);
    }
    crystal(foot, normalize(Double3{dice_.roll(-0.2, 0.2), 1, 0}), height, shades);
  }

  Scene& scene_;
  const Cavern& cavern_;
  VoxelGrid grid_;
  Dice dice_{2};
  std::vector<PlacedVoxel> edits_;
};

}  // namespace

Scene cave() {
  Scene scene;
  VoxelGrid grid;
  const Cavern cavern;
  cavern.fill(scene, grid);
  add_bridge(scene, grid);
  scene.add(Object{scene.add(std::move(grid))});
  add_lava_light(scene, cavern);
  Garden garden(scene, cavern);
  garden.add_mushrooms();
  garden.add_glow_worms();
  garden.add_crystals();
  garden.add_embers();
  scene.add(garden.finish());

  Settings& settings = scene.settings;
  settings.camera = {.eye = Double3{10, 35, 76}, .target = Double3{0, 29, -20}, .fov_degrees = 52};
  settings.environment.radiance = Color{0, 0, 0};
  settings.ground.mode = GroundMode::off;
  return scene;
}

}  // namespace voxlume::samples
