#include <array>

#include "samples/patterns.hpp"
#include "samples/samples.hpp"
#include "samples/shapes.hpp"

namespace voxlume::samples {
namespace {

constexpr double radius = 0.5, spacing = 1.2, rise = 0.6, tread = 1.2;

using Row = std::array<Material, 3>;

Material tinted(std::string_view preset, Color color, float roughness) {
  Material material = material_preset(preset);
  material.color = color;
  material.roughness = roughness;
  return material;
}

Row plain_coat_and_sheen(const Material& base, Color sheen_color) {
  Row row{base, base, base};
  row[1].name += " with a coat";
  row[1].coat = 1;
  row[2].name += " with a sheen";
  row[2].sheen = 1;
  row[2].sheen_color = sheen_color;
  return row;
}

Row varied(const Material& base, auto Material::*parameter, std::array<float, 3> values) {
  Row row{base, base, base};
  for (int i = 0; i < 3; ++i) row[i].*parameter = values[i];
  return row;
}

std::vector<Row> rows(Scene& scene) {
  constexpr Color white{1, 1, 1};
  Material diffuse = tinted("diffuse", white, 0.3f);
  diffuse.color_texture = tiled(scene, marble({196, 66, 44}, {250, 224, 196}), 2);

  Material conductor = tinted("gold", white, 0.3f);
  conductor.normal_texture = tiled(scene, dents(), 4, 2);

  Material subsurface = tinted("subsurface", {0.3f, 0.72f, 0.42f}, 0.45f);
  subsurface.subsurface_distance = {0.05f, 0.14f, 0.08f};

  Material glass = material_preset("glass");
  glass.attenuation_color = {0.55f, 0.85f, 0.95f};

  Material fabric = tinted("fabric", {0.025f, 0.06f, 0.3f}, 0.3f);
  fabric.sheen_color = {0.06f, 0.12f, 0.3f};
  fabric.normal_texture = tiled(scene, weave(), 12, 6);

  Material brushed = tinted("copper", white, 0.33f);
  brushed.anisotropy = 0.85f;

  Material crystal = material_preset("glass");
  crystal.ior = 1.8f;

  return {plain_coat_and_sheen(diffuse, white),
          plain_coat_and_sheen(conductor, white),
          plain_coat_and_sheen(subsurface, white),
          plain_coat_and_sheen(glass, white),
          plain_coat_and_sheen(fabric, {0.55f, 0.7f, 1}),
          varied(material_preset("iridescent"), &Material::film_nanometers, {290, 380, 480}),
          varied(brushed, &Material::anisotropy_degrees, {0, 45, 90}),
          varied(material_preset("glass"), &Material::roughness, {0.12f, 0.25f, 0.45f}),
          varied(crystal, &Material::abbe, {45, 25, 12})};
}

/// A ball cut in flat facets, which part colours far more plainly than a smooth one.
Mesh cut_ball() {
  constexpr int bands = 6;
  Path profile;
  for (int i = 0; i <= bands; ++i) {
    const double polar = radians(180.0 * i / bands);
    profile.push_back({i % bands == 0 ? 0 : radius * std::sin(polar), radius * std::cos(polar)});
  }
  Mesh mesh = lathe(profile, 10);
  mesh.normals.clear();
  return mesh;
}

/// The middle of a step's tread, counting from the top, so many places to the right.
Double3 on_step(int step, int place) { return {place * spacing, (1.5 - step) * rise, (step - 1.5) * tread}; }

void add_steps(const Assembly& stage) {
  // Lines give glass something to bend.
  const Bitmap tile = painted(64, 64, [](float u, float v) {
    return std::max(std::abs(u - 0.5f), std::abs(v - 0.5f)) > 0.45f ? Paint{170, 168, 164}
                                                                    : Paint{104, 104, 108};
  });
  constexpr float tiles_across = 7 / spacing;
  const auto tiles =
      stage.scene.add(Material{.name = "steps",
                               .color = {1, 1, 1},
                               .color_texture = tiled(stage.scene, tile, tiles_across, tiles_across)});
  constexpr double block = 2.4;
  for (int step = -2; step <= 4; ++step)
    stage.box(on_step(step, 0) - Double3{0, block / 2, block / 2 - tread / 2}, {18, block, block}, tiles,
              0.03);
}

void add_lights(const Assembly& stage) {
  const auto softbox = [&](Color radiance, double azimuth, double elevation, double width, double height) {
    const auto lamp = stage.scene.add(
        Material{.name = "lamp", .color = {}, .emission = radiance, .emit_both_sides = false});
    stage.part(at({}, azimuth + 180) * at({}, elevation, x_axis)).panel({0, 0, -14}, width, height, lamp);
  };
  softbox({15, 12.6f, 9.8f}, -42, 44, 7, 5.5);
  softbox({4.5f, 5.6f, 7.5f}, 72, 30, 2.5, 8);
}

}  // namespace

Scene material() {
  Scene scene;
  const Assembly stage{scene};
  add_steps(stage);
  add_lights(stage);
  const std::vector<Row> kinds = rows(scene);
  for (int kind = 0; kind < std::ssize(kinds); ++kind) {
    for (int i = 0; i < 3; ++i) {
      // Seven rows come down the upper steps, and the last two lie along the lowest.
      const Double3 foot = kind < 7 ? on_step(i, kind - 3) : on_step(3, 4 * (kind - 7) + i - 3);
      const Double3 center = foot + y_axis * (radius + 0.002);
      const auto look = scene.add(kinds[kind][i]);
      if (kinds[kind][i].abbe) {
        stage.add(cut_ball(), look, at(center, 25, normalize(Double3{1, 0, 1})));
      } else {
        stage.ball(center, radius, look);
      }
    }
  }
  Settings& settings = scene.settings;
  settings.camera = {.eye = Double3{0, 14.3, 22}, .target = Double3{0, 0.32, 0}, .fov_degrees = 11.7f};
  settings.environment.radiance = Color{0.2f, 0.22f, 0.26f};
  settings.ground.mode = GroundMode::off;
  return scene;
}

}  // namespace voxlume::samples
