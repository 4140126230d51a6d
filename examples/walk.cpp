/// A walk through an endless world, leaving a trail of lamps. Each run goes on where the last was saved, in
/// walk.world in the current folder. Usage: walk OUTPUT [PARAMETER=VALUE...]
#include <cmath>
#include <filesystem>

#include <voxlume/world.hpp>

#include "program.hpp"

namespace {

using namespace voxlume;

constexpr Voxel sand = Voxel::block(0), water = Voxel::block(1), lamp = Voxel::block(2);

void make_dunes(Column& column) {
  for (int z = column.lower().z; z < column.upper().z; ++z) {
    for (int x = column.lower().x; x < column.upper().x; ++x) {
      const double wave = std::sin(x / 19.0 + std::sin(z / 23.0)) * std::cos(z / 29.0);
      const int top = static_cast<int>(10 + 8 * wave);
      column.fill({x, 0, z}, {x + 1, 5, z + 1}, water);
      column.fill({x, 0, z}, {x + 1, top, z + 1}, sand);
    }
  }
}

Generator dunes(Scene& scene) {
  const Material clear{.color = {0.5f, 0.85f, 0.95f}, .roughness = 0, .transmission = 1, .ior = 1.33f};
  return {.name = "dunes",
          .height = 32,
          .blocks = {{"sand", scene.add(Material{.color = {0.72f, 0.5f, 0.26f}})},
                     {"water", scene.add(clear), true},
                     {"lamp", scene.add(Material{.emission = {9, 5, 1.5f}})}},
          .make = make_dunes};
}

/// Ten seconds of play. A program with a window would read the keys, and call `page` in place of `settle`.
void play(World& world, Scene& scene) {
  Body& player = world.player();
  player.pitch_degrees = -25;
  for (int frame = 0; frame < 600; ++frame) {
    world.settle(scene, player.eye());
    player.yaw_degrees = frame % 60 == 30 ? 180 : 0;
    if (frame % 60 == 30) {
      world.place(lamp);
    } else {
      world.walk({.forward = 1, .jump = true}, 1.0 / 60);
    }
  }
}

Scene trail() {
  Scene scene;
  World world(scene, dunes(scene));
  world.player().feet = {0.5, 12, 0.5};
  if (std::filesystem::exists("walk.world")) world.load("walk.world");
  play(world, scene);
  world.save("walk.world");

  const Double3 feet = world.player().feet, eye = feet + Double3{9, 11, -12};
  world.settle(scene, eye);
  scene.settings.camera = {.eye = eye, .target = feet + Double3{0, 2, 18}, .fov_degrees = 45};
  scene.settings.sun = {.azimuth_degrees = 100, .elevation_degrees = 2};
  return scene;
}

}  // namespace

int main(int argc, char** argv) { return run_example(trail, "walk.png", argc, argv); }
