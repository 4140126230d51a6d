#include "samples/world/world.hpp"

#include <algorithm>
#include <memory>

#include "samples/world/outlook.hpp"

namespace voxlume::samples {
namespace {

/// On top of whatever is under the outlook.
Body standing_under(const Outlook& outlook, const Terrain& terrain) {
  Int3 cell{static_cast<int>(std::floor(outlook.eye.x)), Terrain::height,
            static_cast<int>(std::floor(outlook.eye.z))};
  Column column(floor_divide(cell.x, Column::side), floor_divide(cell.z, Column::side), Terrain::height, 0);
  terrain.make(column);
  while (!column.get(cell - Int3{0, 1, 0})) --cell.y;
  return {
      .feet = Double3(cell) + Double3{0.5, 0, 0.5}, .yaw_degrees = outlook.yaw_degrees, .on_ground = true};
}

Camera looking(Double3 eye, Double3 gaze) {
  return {.eye = eye, .target = eye + gaze * 64, .fov_degrees = Outlook::fov_degrees};
}

}  // namespace

Generator world_generator(Scene& scene) {
  return {.name = "world",
          .version = Terrain::version,
          .height = Terrain::height,
          .blocks = add_blocks(scene),
          .make = [](Column& column) { Terrain(column.seed()).make(column); }};
}

World open_world(Scene& scene, const Options& options) {
  World world(scene, world_generator(scene),
              {.seed = options.world_seed, .distance = options.world_distance});
  const bool is_new = options.world_save.empty();
  if (!is_new) {
    world.load(options.world_save);
    scene.sources.push_back(options.world_save);
  }
  const Terrain terrain(world.options().seed);
  const Outlook outlook = choose_outlook(terrain);
  Body& player = world.player();
  if (is_new) player = standing_under(outlook, terrain);

  Settings& settings = scene.settings;
  const Body onlooker{.yaw_degrees = outlook.yaw_degrees, .pitch_degrees = Outlook::pitch_degrees};
  settings.camera = is_new ? looking(outlook.eye, onlooker.gaze()) : looking(player.eye(), player.gaze());
  settings.sun.azimuth_degrees = static_cast<float>(std::fmod(outlook.sun_yaw_degrees + 180, 360));
  settings.sun.elevation_degrees = Outlook::sun_elevation_degrees;
  settings.ground.mode = GroundMode::off;
  settings.fog.distance = static_cast<float>(options.world_distance);
  return world;
}

int world_distance_from(double eye_height) {
  // What lies under the eye is then nearer than where a fade begins.
  constexpr double reach = 2.5, farthest = 1024;
  return static_cast<int>(
      std::clamp<double>(reach * (eye_height - Terrain::sea), Options{}.world_distance, farthest));
}

AnimatedScene world(const Options& options) {
  AnimatedScene made;
  made.follow = [endless = std::make_shared<World>(open_world(made.scene, options))](
                    Scene& scene, Double3 eye) { endless->settle(scene, eye); };
  made.follow(made.scene, options.world_eye.value_or(*made.scene.settings.camera.eye));
  return made;
}

}  // namespace voxlume::samples
