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

Row varied(const Material& base, auto Material::* parameter, std::array<float, 3> values) {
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

  Material subsurface = tinted("subsurface", {0.22f, 0.6f, 0.33f}, 0.45f);
  subsurface.subsurface_distance = {0.14f, 0.2f, 0.07f};

  // A ball of common glass would have the steps at its focus, and show a single check.
  Material flint = material_preset("glass");
  flint.ior = 1.85f;

  Material glass = flint;
  glass.attenuation_color = {0.55f, 0.86f, 1};

  Material fabric = tinted("fabric", {0.025f, 0.06f, 0.3f}, 0.3f);
  fabric.sheen_color = {0.06f, 0.12f, 0.3f};
  fabric.normal_texture = tiled(scene, weave(), 10, 5);

  Material brushed = tinted("copper", white, 0.33f);
  brushed.anisotropy = 0.85f;

  Material frosted = flint;
  frosted.attenuation_color = {1, 0.72f, 0.36f};

  return {plain_coat_and_sheen(diffuse, {0.7f, 0.55f, 0.45f}),
          plain_coat_and_sheen(conductor, {0.8f, 0.65f, 0.4f}),
          plain_coat_and_sheen(subsurface, {0.6f, 0.7f, 0.6f}),
          plain_coat_and_sheen(glass, {0.5f, 0.6f, 0.7f}),
          plain_coat_and_sheen(fabric, {0.35f, 0.5f, 0.9f}),
          varied(material_preset("iridescent"), &Material::film_nanometers, {330, 400, 480}),
          varied(brushed, &Material::anisotropy_degrees, {0, 45, 90}),
          varied(frosted, &Material::roughness, {0.06f, 0.2f, 0.45f}),
          varied(flint, &Material::abbe, {45, 25, 12})};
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
  // Checks give glass something to bend.
  Texture checks =
      tiled(stage.scene, checker(16, {152, 149, 146}, {116, 115, 117}), 0.5f / spacing, 0.5f / spacing);
  checks.nearest = true;
  const auto tiles = stage.scene.add(Material{.name = "steps", .color = {1, 1, 1}, .color_texture = checks});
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
  softbox({13.5f, 11.4f, 9}, -50, 38, 8, 6.5);
  softbox({6, 7, 8.8f}, 112, 40, 2.5, 8);
}

struct Ball {
  Id<Object> object;
  Transform rest;
  int row;

  /// A hop takes two seconds and half a turn, and each row starts a little after the one before.
  [[nodiscard]] Transform pose(double seconds) const {
    const double degrees = 90 * std::max(seconds - 0.15 * row, 0.0);
    Transform turned = at({}, degrees) * rest;
    turned.origin = rest.origin + y_axis * (0.4 * std::pow(std::sin(radians(degrees)), 2));
    return turned;
  }
};

}  // namespace

AnimatedScene material() {
  Scene scene;
  const Assembly stage{scene};
  add_steps(stage);
  add_lights(stage);
  const std::vector<Row> kinds = rows(scene);
  std::vector<Ball> balls;
  for (int kind = 0; kind < std::ssize(kinds); ++kind) {
    for (int i = 0; i < 3; ++i) {
      // Seven rows come down the upper steps, and the last two lie along the lowest.
      const Double3 foot = kind < 7 ? on_step(i, kind - 3) : on_step(3, 4 * (kind - 7) + i - 3);
      const Double3 center = foot + y_axis * (radius + 0.002);
      Object ball{Sphere{radius}, scene.add(kinds[kind][i]), at(center)};
      if (kinds[kind][i].abbe) {
        ball.shape = scene.add(cut_ball());
        ball.transform = at(center, 25, normalize(Double3{1, 0, 1}));
      }
      balls.push_back({scene.add(ball), ball.transform, kind});
    }
  }
  Settings& settings = scene.settings;
  settings.camera = {.eye = Double3{0, 14.3, 22}, .target = Double3{0, 0.32, 0}, .fov_degrees = 11.7f};
  settings.environment.radiance = Color{0.22f, 0.235f, 0.28f};
  settings.ground.mode = GroundMode::off;
  return {std::move(scene), [balls](Scene& posed, double seconds) {
            for (const Ball& ball : balls) posed.edit(ball.object).transform = ball.pose(seconds);
          }};
}

}  // namespace voxlume::samples
