#include "samples/room/furniture.hpp"
#include "samples/samples.hpp"

namespace voxlume::samples {
namespace {

/// The far wall is at z = 0, and the side walls are either side of x = 0.
constexpr double width = 5.8, depth = 6.7, height = 3.1;

/// Herringbone parquet. Each block takes its grain from another place on one of the texture's eight boards.
Mesh parquet() {
  constexpr int ratio = 6, reach = 60;
  constexpr float block_width = 0.09f, gap = 0.012f;
  const Transform to_room = at({0, 0.001, depth / 2}, 45) * Transform::scale({block_width, 1, block_width});
  Mesh mesh;
  std::uint32_t random = 1;
  const auto add_block = [&](Double3 corner, Double3 along, Double3 across) {
    const Double3 middle = to_room.point(corner + along * (ratio / 2.0));
    if (std::abs(middle.x) > width / 2 + 0.3 || std::abs(middle.z - depth / 2) > depth / 2 + 0.3) return;
    random = random * 1664525 + 1013904223;
    const auto board = static_cast<float>(random >> 29), shift = static_cast<float>(random >> 16 & 255) / 256;
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    for (const Float2 p : {Float2{gap, gap}, {gap, 1 - gap}, {ratio - gap, 1 - gap}, {ratio - gap, gap}}) {
      mesh.positions.push_back(Float3(to_room.point(corner + along * p.x + across * p.y)));
      mesh.uvs.push_back({shift + p.x / ratio * 0.7f, (board + p.y) / 8});
    }
    mesh.triangles.push_back({first, first + 1, first + 2});
    mesh.triangles.push_back({first, first + 2, first + 3});
  };
  for (int band = -reach / ratio; band <= reach / ratio; ++band) {
    for (int step = -reach; step <= reach; ++step) {
      const Double3 corner(Int3{step + band * ratio, 0, step - band * ratio});
      add_block(corner, x_axis, z_axis);
      add_block(corner + Double3{ratio + 1, 0, 1 - ratio}, z_axis, -x_axis);
    }
  }
  return mesh;
}

void add_wall(const Assembly& wall, double length, Id<Material> paint) {
  wall.panel({0, height / 2, 0}, length, height, paint);
  wall.box({0, 0.07, 0}, {length, 0.18, 0.05}, paint, 0.012);
}

void add_panelling(const Assembly& wall, const Finishes& with) {
  wall.box({0, 0.8, 0}, {width, 0.05, 0.05}, with.green_paint, 0.014);
  for (const auto& [x, span] : {std::pair{-2.05, 1.3}, {0.0, 2.4}, {2.05, 1.3}}) {
    add_frame(wall.part(at({x, 0.47, 0})), span, 0.38, 0.03, 0.036, with.green_paint);
    add_frame(wall.part(at({x, 1.8, 0})), span, 1.68, 0.03, 0.036, with.green_paint);
  }
  for (const auto& [x, print] : {std::pair{-0.42, with.sunset_print}, {0.42, with.arch_print}}) {
    const Assembly picture = wall.part(at({x, 1.66, 0.025}));
    picture.panel({}, 0.69, 0.92, print);
    add_frame(picture, 0.69, 0.92, 0.022, 0.044, with.gold);
  }
}

/// The evening sky is a lamp in the opening, which a path finds far more easily than a sky outside.
void add_window(const Assembly& window, const Finishes& with) {
  constexpr double span = 2.1, tall = 2.1, middle = 1.65;
  window.panel({0, middle, 0.005}, span, tall, with.dusk);
  add_frame(window.part(at({0, middle, 0.02})), span, tall, 0.09, 0.08, with.plaster);
  add_frame(window.part(at({0, middle, 0.02})), span / 3, tall, 0.04, 0.04, with.plaster);
  add_frame(window.part(at({0, middle, 0.02})), span, tall / 3, 0.025, 0.03, with.plaster);
  Mesh curtain = sheet(72, 6, [](double u, double v) {
    const double fold = radians(360 * 5.5 * u) + 1.1 * v * std::sin(9 * u);
    return Double3{(u - 0.5) * (0.5 + 0.1 * v), 2.9 - 2.88 * v, (0.03 + 0.02 * v) * std::sin(fold)};
  });
  for (Float2& uv : curtain.uvs) uv = {uv.x * 2, uv.y * 6};  // As finely woven as the chairs.
  for (const double side : {-1, 1}) window.add(curtain, with.linen, at({side * (span / 2 + 0.2), 0, 0.14}));
  window.add(tube({{-1.54, 2.9, 0.14}, {1.54, 2.9, 0.14}}, 0.014), with.gold);
}

void add_shell(const Assembly& room, const Finishes& with) {
  const Transform plan = Transform::scale({width, 1, depth});
  room.add(rectangle_mesh(), with.oak, at({0, 0, depth / 2}) * plan);
  room.add(parquet(), with.oak);
  room.add(rectangle_mesh(), with.plaster, at({0, height, depth / 2}, 180, x_axis) * plan);
  add_wall(room, width, with.green_paint);
  add_wall(room.part(at({0, 0, depth}, 180)), width, with.plaster);
  add_wall(room.part(at({-width / 2, 0, depth / 2}, 90)), depth, with.green_paint);
  add_wall(room.part(at({width / 2, 0, depth / 2}, -90)), depth, with.plaster);
  add_panelling(room, with);
  for (const double z : {1.9, 5.0}) add_window(room.part(at({-width / 2, 0, z}, 90)), with);
}

void add_carpet(const Assembly& carpet, const Finishes& with) {
  carpet.box({0, 0.004, 0}, {3.6, 0.016, 2.5}, with.linen, 0.007);
  carpet.add(rectangle_mesh(), with.carpet, at({0, 0.013, 0}) * Transform::scale({3.59, 1, 2.49}));
}

}  // namespace

Scene room() {
  Scene scene;
  const Finishes with(scene);
  const Assembly room{scene};
  add_shell(room, with);
  add_carpet(room.part(at({0, 0, 1.8})), with);
  add_sofa(room.part(at({0, 0, 0.56})), with);
  add_coffee_table(room.part(at({0.05, 0.013, 1.85})), with);
  add_armchair(room.part(at({-1.4, 0.01, 1.9}, 68)), with, with.linen);
  add_armchair(room.part(at({1.4, 0.01, 1.95}, -84)), with, with.linen);
  add_side_table(room.part(at({-1.48, 0, 0.85})), with);
  add_floor_lamp(room.part(at({1.45, 0, 0.35}, 65)), with);
  add_glass_screen(room.part(at({-2.55, 0, 0.8}, 48)), with);
  add_palm(room.part(at({2.1, 0, 0.8})), with);

  Settings& settings = scene.settings;
  settings.camera = {.eye = Double3{0.7, 1.2, 6.1}, .target = Double3{-0.055, 0.86, 0}, .fov_degrees = 31};
  settings.environment.radiance = Color{0, 0, 0};
  settings.ground.mode = GroundMode::off;
  return scene;
}

}  // namespace voxlume::samples
