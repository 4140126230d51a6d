#include "samples/patterns.hpp"
#include "samples/samples.hpp"
#include "samples/shapes.hpp"

namespace voxlume::samples {
namespace {

Transform placed(Double3 center, Double3 size, Double3 axis = y_axis, double degrees = 0) {
  return at(center, degrees, axis) * Transform::scale(size);
}

/// Just clear of the floor, because no ray can tell which of two coincident faces comes first.
Transform glass_cube_at(double seconds) {
  return placed({0.1, 0.182, 0.58}, {0.36, 0.36, 0.36}, y_axis, -32 + 45 * seconds);
}

/// It circles the middle of the lamp in four seconds.
Transform occluder_at(double seconds) {
  constexpr Double3 start{0.36, 1.3, -0.05}, arm{0.36, 0, -0.25};
  return Transform::translate(start + (Transform::rotate(y_axis, 90 * seconds).vector(arm) - arm));
}

void add_room(Scene& scene) {
  const auto white = scene.add(Material{.name = "white", .color = {0.74f, 0.73f, 0.71f}});
  const auto red = scene.add(Material{.name = "red", .color = {0.63f, 0.065f, 0.05f}});
  const auto green = scene.add(Material{.name = "green", .color = {0.12f, 0.45f, 0.1f}});
  const auto lamp =
      scene.add(Material{.name = "lamp", .emission = {17, 16, 14.5f}, .emit_both_sides = false});

  const auto square = scene.add(rectangle_mesh());
  constexpr Double3 wall{2, 1, 2};
  scene.add(Object{square, white, placed({0, 0, 0}, wall)});
  scene.add(Object{square, white, placed({0, 2, 0}, wall, x_axis, 180)});
  scene.add(Object{square, white, placed({0, 1, -1}, wall, x_axis, 90)});
  scene.add(Object{square, red, placed({-1, 1, 0}, wall, z_axis, -90)});
  scene.add(Object{square, green, placed({1, 1, 0}, wall, z_axis, 90)});
  scene.add(Object{square, lamp, placed({0, 1.998, 0.2}, {0.8, 1, 0.65}, x_axis, 180)});
}

/// Returns what moves them.
auto add_exhibits(Scene& scene) {
  const Texture squares{.bitmap = scene.add(checker(4, {235, 232, 225}, {38, 62, 110})), .nearest = true};
  const auto coated = add_preset(scene, "clearcoat", [&](Material& m) {
    m.color = {1, 1, 1};
    m.color_texture = squares;
    m.coat_roughness = 0.05f;
  });
  const auto gold = add_preset(scene, "gold", [](Material& m) { m.roughness = 0.18f; });
  const auto glass = add_preset(scene, "glass", [](Material& m) { m.color = {0.96f, 0.99f, 0.99f}; });
  const auto pearl = scene.add(Material{.name = "occluder", .roughness = 0.15f, .specular = 1});

  const auto cube = scene.add(box_mesh());
  scene.add(Object{cube, coated, placed({-0.4, 0.37, -0.38}, {0.74, 0.74, 0.74}, y_axis, 32)});
  scene.add(Object{Sphere{0.36}, gold, Transform::translate({0.52, 0.36, -0.3})});
  const auto glass_cube = scene.add(Object{cube, glass, glass_cube_at(0)});
  const auto occluder = scene.add(Object{Sphere{0.13}, pearl, occluder_at(0)});
  return [=](Scene& posed, double seconds) {
    posed.edit(glass_cube).transform = glass_cube_at(seconds);
    posed.edit(occluder).transform = occluder_at(seconds);
  };
}

}  // namespace

AnimatedScene cornell() {
  Scene scene;
  add_room(scene);
  const auto update = add_exhibits(scene);
  Settings& settings = scene.settings;
  // The open side of the box just fills the picture.
  settings.camera = {.eye = Double3{0, 1, 3.9}, .target = Double3{0, 1, 0}, .fov_degrees = 38};
  settings.film.width = settings.film.height = 720;
  settings.environment.radiance = Color{0, 0, 0};
  settings.ground.mode = GroundMode::off;
  return {std::move(scene), update};
}

}  // namespace voxlume::samples
