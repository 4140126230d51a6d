#include "samples/samples.hpp"

namespace voxlume::samples {
namespace {

constexpr Double3 x_axis{1, 0, 0}, y_axis{0, 1, 0}, z_axis{0, 0, 1};

Transform placed(Double3 center, Double3 size, Double3 axis = y_axis, double degrees = 0) {
  return Transform::translate(center) * Transform::rotate(axis, degrees) * Transform::scale(size);
}

Bitmap checker(int squares, Rgba8 even, Rgba8 odd) {
  Bitmap bitmap(squares, squares);
  for (int y = 0; y < squares; ++y) {
    for (int x = 0; x < squares; ++x) bitmap.at(x, y) = (x + y) % 2 == 0 ? even : odd;
  }
  return bitmap;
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

void add_exhibits(Scene& scene) {
  const Texture squares{.bitmap = scene.add(checker(4, {235, 232, 225}, {38, 62, 110})), .nearest = true};
  const auto coated = scene.add(Material{
      .name = "checker", .color = {1, 1, 1}, .roughness = 0.08f, .specular = 1, .color_texture = squares});
  const auto gold =
      scene.add(Material{.name = "gold", .color = {1, 0.77f, 0.34f}, .roughness = 0.18f, .metallic = 1});
  const auto glass = scene.add(Material{
      .name = "glass", .color = {0.96f, 0.99f, 0.99f}, .roughness = 0, .specular = 1, .transmission = 1});
  const auto pearl = scene.add(Material{.name = "occluder", .roughness = 0.15f, .specular = 1});

  const auto cube = scene.add(box_mesh());
  scene.add(Object{cube, coated, placed({-0.4, 0.37, -0.38}, {0.74, 0.74, 0.74}, y_axis, 32)});
  scene.add(Object{Sphere{0.36}, gold, Transform::translate({0.52, 0.36, -0.3})});
  // Just clear of the floor, because no ray can tell which of two coincident faces comes first.
  scene.add(Object{cube, glass, placed({0.1, 0.182, 0.58}, {0.36, 0.36, 0.36}, y_axis, -32)});
  scene.add(Object{Sphere{0.13}, pearl, Transform::translate({0.36, 1.3, -0.05})});
}

}  // namespace

Scene cornell() {
  Scene scene;
  add_room(scene);
  add_exhibits(scene);
  Settings& settings = scene.settings;
  // The open side of the box just fills the picture.
  settings.camera = {.eye = Double3{0, 1, 3.9}, .target = Double3{0, 1, 0}, .fov_degrees = 38};
  settings.film.width = settings.film.height = 720;
  settings.environment.radiance = Color{0, 0, 0};
  settings.ground.mode = GroundMode::off;
  return scene;
}

}  // namespace voxlume::samples
