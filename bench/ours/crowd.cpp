#include "ours/crowd.hpp"

#include <array>
#include <random>

namespace voxlume::bench {
namespace {

constexpr int columns = 40, rows = 25;

/// All are about as bright, so that paths are as long with any of them.
Color hue(double turns) {
  const auto wave = [&](double shift) { return 0.65 + 0.25 * std::cos(radians(360 * (turns + shift))); };
  return Color(Double3{wave(0), wave(1 / 3.0), wave(2 / 3.0)});
}

Material nth_material(int n) {
  constexpr std::array kinds{"diffuse",   "plastic", "metal",       "gold",       "glass",
                             "clearcoat", "fabric",  "anisotropic", "iridescent", "subsurface"};
  Material material = material_preset(kinds[n % kinds.size()]);
  material.color = hue(0.618034 * n);
  material.roughness *= 1 + 0.2f * std::sin(static_cast<float>(n));
  return material;
}

}  // namespace

Scene crowd(int material_count, int lamp_count) {
  Scene scene;
  std::mt19937 random(1);
  const auto unit = [&] { return random() / 0x1p32; };

  std::vector<Id<Material>> materials(material_count);
  for (int n = 0; n < material_count; ++n) materials[n] = scene.add(nth_material(n));
  std::vector<int> cells(std::size_t{columns} * rows);
  for (int i = 0; i < std::ssize(cells); ++i) {
    cells[i] = i;
    std::swap(cells[i], cells[random() % (i + 1)]);
  }
  for (int i = 0; i < std::ssize(cells); ++i) {
    const Double3 cell(Int3{cells[i] % columns, 0, cells[i] / columns});
    scene.add(Object{Sphere{0.4}, materials[i % material_count],
                     Transform::translate(cell + Double3{0.5 - columns / 2.0, 0.401, 0.5 - rows / 2.0})});
  }
  scene.add(Object{scene.add(rectangle_mesh()), {}, Transform::scale({200, 1, 200})});

  // The more lamps, the lower they hang, so that each lights its own part of the floor.
  const double height = 1 + 12 / std::sqrt(lamp_count);
  for (int i = 0; i < lamp_count; ++i) {
    const Material lamp{.color = {}, .emission = hue(unit()) * static_cast<float>(100 + 300 * unit())};
    const Double3 place{columns * (unit() - 0.5), height, rows * (unit() - 0.5)};
    scene.add(Object{Sphere{0.05 * (height - 1)}, scene.add(lamp), Transform::translate(place)});
  }

  scene.settings = {.camera = {.eye = Double3{0, 36, 28}, .target = Double3{0, 0, 1}},
                    .environment = {.radiance = Color{}},
                    .ground = {.mode = GroundMode::off}};
  return scene;
}

}  // namespace voxlume::bench
