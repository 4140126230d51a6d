/// What the tests of lights share.
#pragma once

#include <random>

#include "sampling/fit.hpp"

namespace voxlume::testing {

inline constexpr Color glow{3, 2, 1};

inline std::vector<double> counts_of(const Stage& stage, Subject subject, std::size_t size,
                                     const std::function<int(const Item&)>& index) {
  std::vector<double> counts(size);
  stage.draw(subject, [&](const std::vector<Item>& items) {
    for (const Item& item : items) ++counts.at(index(item));
  });
  return counts;
}

/// Lamps of every kind, size and power: in a cluster, on a wall, and in one place.
inline Scene many_lamps(int count, LampSampler sampler) {
  Scene scene;
  scene.settings.sampling.lamps = sampler;
  std::mt19937 random(count);
  const auto number = [&] { return 0x1p-31 * static_cast<double>(random()) - 1; };
  const auto vector = [&] { return Double3{number(), number(), number()}; };
  const Id<Mesh> triangle = scene.add(Mesh{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}}});
  VoxelGrid grid;
  grid.set({}, Voxel::color(255, 255, 255));
  const Id<VoxelGrid> voxel = scene.add(grid);
  for (int i = 0; i < count; ++i) {
    const Color light = glow * static_cast<float>(std::exp2(5 * number()));
    const Double3 place = vector() * (i % 3 == 0   ? Double3{5, 5, 0}
                                      : i % 3 == 1 ? Double3{1, 1, 1}
                                                   : Double3{}),
                  axis = vector();
    const double size = std::exp2(3 * number() - 3), degrees = i % 3 == 0 ? 0 : 180 * number();
    const Transform transform =
        Transform::translate(place) * Transform::rotate(axis, degrees) * Transform::scale({size, size, size});
    const Id<Material> material = scene.add(Material{.emission = light, .emit_both_sides = i % 11 == 5});
    if (i % 7 == 6) {
      scene.add(PointLight{place, light, i % 2 == 0 ? std::optional(axis) : std::nullopt, 0,
                           static_cast<float>(91 + 89 * number())});
    } else {
      scene.add(Object{i % 7 == 5    ? Shape{Sphere{}}
                       : i % 50 == 4 ? Shape{voxel}
                                     : Shape{triangle},
                       material, transform});
    }
  }
  return scene;
}

}  // namespace voxlume::testing
