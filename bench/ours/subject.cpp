#include "ours/subject.hpp"

#include <voxlume/files.hpp>

#include "ours/faces.hpp"
#include "ours/terrain.hpp"
#include "samples/samples.hpp"

namespace voxlume::bench {
namespace {

Material grey(const Setting& setting) { return {.color = Color{1, 1, 1} * setting.albedo}; }

Settings to_settings(const Setting& setting) {
  const auto& [eye, target, fov_degrees, width, height] = setting.view;
  const Float3 sun = setting.sun.direction;
  Settings settings{.camera = {.eye = Double3(eye), .target = Double3(target), .fov_degrees = fov_degrees},
                    .film = {.width = width, .height = height, .filter = Filter::box},
                    .sampling = {.bounces = setting.bounces, .denoise = Denoise::off},
                    .environment = {.radiance = Color{1, 1, 1} * setting.sky_radiance},
                    .ground = {.mode = GroundMode::off}};
  if (setting.sun.irradiance > 0) {
    settings.sun = {.azimuth_degrees = static_cast<float>(std::atan2(sun.x, sun.z) / radians(1)),
                    .elevation_degrees = static_cast<float>(std::asin(sun.y) / radians(1)),
                    .diameter_degrees = setting.sun.diameter_degrees,
                    .irradiance = Color{1, 1, 1} * setting.sun.irradiance};
  }
  return settings;
}

/// The bare triangles of `model`, and the setting's lamp.
Subject lamplit(const Scene& model, const Setting& setting) {
  Scene scene;
  scene.settings = to_settings(setting);
  const Faces faces = faces_of(model);
  scene.add(Object{scene.add(Mesh{faces.positions, faces.triangles}), scene.add(grey(setting))});

  const auto& [corner, a, b, radiance] = setting.lamp;
  Material lamp = grey(setting);
  lamp.emission = Color{1, 1, 1} * radiance;
  lamp.emit_both_sides = false;
  const Mesh rectangle{{corner, corner + a, corner + a + b, corner + b}, {{0, 1, 2}, {0, 2, 3}}};
  scene.add(Object{scene.add(rectangle), scene.add(lamp)});
  return {setting, scene, [scene] { return faces_of(scene); }};
}

Subject cornell() {
  Scene room;
  const auto square = room.add(rectangle_mesh()), cube = room.add(box_mesh());
  const auto place = [&](Id<Mesh> mesh, Double3 center, Double3 size, Double3 axis, double degrees) {
    room.add(Object{
        mesh, {}, Transform::translate(center) * Transform::rotate(axis, degrees) * Transform::scale(size)});
  };
  constexpr Double3 wall{2, 1, 2}, x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};
  place(square, {0, 0, 0}, wall, x, 0);
  place(square, {0, 2, 0}, wall, x, 180);
  place(square, {0, 1, -1}, wall, x, 90);
  place(square, {-1, 1, 0}, wall, z, -90);
  place(square, {1, 1, 0}, wall, z, 90);
  place(cube, {-0.33, 0.6, -0.29}, {0.6, 1.2, 0.6}, y, 18);
  place(cube, {0.33, 0.3, 0.37}, {0.6, 0.6, 0.6}, y, -17);
  return lamplit(room, {.view = {{0, 1, 3.9f}, {0, 1, 0}, 38, 384, 384},
                        .lamp = {{-0.24f, 1.98f, -0.22f}, {0.47f, 0, 0}, {0, 0, 0.38f}, 17}});
}

Subject sponza(const Path& path) {
  return lamplit(load_scene(path), {.view = {{-12, 2.5f, -0.4f}, {0, 1, -0.4f}, 60, 640, 360},
                                    .lamp = {{-5, 11, -1.3f}, {10, 0, 0}, {0, 0, 1.8f}, 40}});
}

/// The camera stands over the terrain and no ray sees its cut sides or its underside, so a peer is spared
/// them.
Faces upper_faces(const Terrain& terrain) {
  const Int3 size = terrain.size();
  Faces faces;
  add_exposed_faces(faces, {}, size, {}, [&](Int3 cell) {
    return min(max(cell, {}), size - Int3{1, 1, 1}) != cell || terrain.at(cell) != Terrain::air;
  });
  return faces;
}

Subject landscape(int width, Float3 eye, Float3 sight) {
  const Setting setting{.view = {eye, eye + sight, 62, 1280, 720},
                        .sun = {normalize(Float3{0.5f, 0.707f, -0.5f}), 0.6f, 3},
                        .sky_radiance = 0.4f};
  const auto terrain = std::make_shared<Terrain>(width);
  Scene scene;
  scene.settings = to_settings(setting);
  scene.add(Object{scene.add(terrain->grid(scene.add(grey(setting))))});
  return {setting, scene, [terrain] { return upper_faces(*terrain); }};
}

/// At depth 6, with no ground: every bounce ray starts among the spheres.
Subject sphereflake() {
  const Setting setting{.view = {{2.5f, 3.6f, 5.1f}, {0, 1.4f, 0}, 36, 1024, 1024},
                        .lamp = {{-3, 6, -1}, {2, 0, 0}, {0, 0, 2}, 20}};
  Scene scene = samples::sphereflake({.sphereflake_depth = 6}).scene;
  scene.settings = to_settings(setting);
  Faces faces;
  for (const Object& object : scene.all<Object>())
    faces.spheres.push_back(
        {Float3(object.transform.origin), static_cast<float>(std::get<Sphere>(object.shape).radius)});
  return {setting, std::move(scene), [faces] { return faces; }};
}

}  // namespace

Subject make_subject(const std::string& name) {
  if (name == "cornell") return cornell();
  if (name == "sphereflake") return sphereflake();
  if (name == "terrain256") return landscape(256, {40.3f, 52.2f, 40.7f}, {64, -42, 64});
  if (name == "terrain1024") return landscape(1024, {8.3f, 260.2f, 8.7f}, {64, -62, 64});
  return sponza(name);
}

}  // namespace voxlume::bench
