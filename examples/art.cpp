/// Voxel art from shapes: terrain with trees, a carved cube, and one scene at three resolutions, side by
/// side. Usage: art OUTPUT [PARAMETER=VALUE...]
#include <voxlume/shapes.hpp>

#include "program.hpp"

namespace {

using namespace voxlume;

Canvas carved_cube() {
  Canvas canvas;
  canvas.paint(shapes::box({-1, 0, -1}, {1, 2, 1}, [](Double3 p) {
    return voxel_of(Color(Double3{0.5 + 0.4 * p.x, 0.1 + 0.25 * p.y, 0.5 - 0.4 * p.x}));
  }));
  canvas.carve(shapes::sphere({0, 1, 0}, 1.28));
  canvas.paint(shapes::sphere({0, 1, 0}, 0.6, Voxel::color(255, 200, 60)));
  return canvas;
}

Canvas terrain_with_trees() {
  const auto height = [](double x, double z) { return 9 * shapes::noise({x / 14, 0, z / 14}, 4, 2); };
  Canvas canvas;
  canvas.paint(shapes::height_field({-20, 0, -20}, {20, 9, 20}, height, [=](Double3 p) {
    return p.y > height(p.x, p.z) - 1 ? Voxel::color(120, 170, 70) : Voxel::color(140, 100, 70);
  }));
  for (int i = 0; i < 14; ++i) {
    const double x = 4.4 * std::sqrt(i) * std::cos(2.4 * i), z = 4.4 * std::sqrt(i) * std::sin(2.4 * i);
    const Double3 root{x, height(x, z) - 1, z};
    canvas.paint(shapes::cylinder(root, 0.7, 4, Voxel::color(96, 64, 44)));
    canvas.paint(shapes::cone(root + Double3{0, 3.5, 0}, 3.2, 8 + i % 4, Voxel::color(40, 100 + 3 * i, 66)));
  }
  return canvas;
}

Scene gallery() {
  Scene scene;
  const Canvas terrain = terrain_with_trees();
  double x = -46;
  for (const int resolution : {20, 50, 125}) {
    terrain.add_to(scene, resolution, Transform::translate({x, 0, 0}));
    x += 46;
  }
  carved_cube().add_to(scene, 48, Transform::translate({-12, 0, 58}) * Transform::scale({10, 10, 10}));
  scene.settings.camera = {.azimuth_degrees = 14, .elevation_degrees = 32};
  return scene;
}

}  // namespace

int main(int argc, char** argv) { return run_example(gallery, "art.png", argc, argv); }
