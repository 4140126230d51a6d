/// The scenes that several of these tests share.
#pragma once

#include "take.hpp"

namespace voxlume::testing {

/// The corner of a room with no roof, in the dark. A slab casts shadows, and there is gloss of two kinds.
inline void build_corner(Take& take) {
  const Mesh sheet = rectangle_mesh();
  take.place(sheet, {.color = {0.7f, 0.7f, 0.7f}}, at({}, {6, 1, 6}));
  take.place(sheet, {.color = {0.4f, 0.6f, 0.8f}}, at({0, 1, -1.2}, {6, 2, 1}) * upright);
  take.place({{{-3, 0, -2}, {-2, 3, 3}, {.color = {0.8f, 0.3f, 0.2f}}}}, at({0, 0.001, 0.1}, grey(0.6)));
  take.place(box_mesh(), {.color = {0.3f, 0.7f, 0.3f}, .roughness = 0.5f, .specular = 1},
             at({-0.3, 0.6, 0}, {0.9, 0.1, 0.7}));
  take.place(Sphere{0.35}, {.color = {0.9f, 0.7f, 0.3f}, .roughness = 0.6f, .metallic = 1},
             at({0.7, 0.35, 0.2}));
  take.look({0.6, 1.7, 3}, {0, 0.35, 0}, 30);
  take.resize(24, 16);
}

/// Calls `add` with a place and a colour for each of a dozen lamps above the corner, some far brighter than
/// others.
inline void each_lamp(const std::function<void(Double3, Color)>& add) {
  for (int i = 0; i < 12; ++i) {
    const int column = i % 4, row = i / 4;
    const auto power = static_cast<float>(1 + i * i % 7);
    add({0.7 * column - 1, 1.9 + 0.1 * row, 0.8 * row - 0.6},
        Color{0.5f + 0.2f * column, 1, 1.2f - 0.3f * row} * (power / 4));
  }
}

inline void hang_panels(Take& take) {
  each_lamp([&](Double3 place, Color color) {
    take.place(rectangle_mesh(), lamp(color * 3), at(place, grey(0.4)) * face_down);
  });
}

/// Multiplies what every material emits.
inline void amplify(Take& take, float gain) {
  for (std::size_t i = 0; i < take.scene.all<Material>().size(); ++i) {
    Color& emission = take.scene.edit(take.scene.id_at<Material>(i)).emission;
    emission = emission * gain;
  }
}

struct Lights {
  const char* name;
  void (*add)(Take&);

  friend std::ostream& operator<<(std::ostream& out, const Lights& lights) { return out << lights.name; }
};

inline constexpr Lights kinds_of_light[] = {
    {"triangles", hang_panels},
    {"two_sided",
     [](Take& take) {
       each_lamp([&](Double3 place, Color color) {
         take.place(rectangle_mesh(), {.emission = color * 5},
                    at(place + Double3{0, 0.4, 0}, grey(0.4)) * upright);
       });
     }},
    {"voxels",
     [](Take& take) {
       std::vector<Studio::Blocks> blocks;
       each_lamp([&](Double3 place, Color color) {
         const Int3 cell(place * 4 + Double3{0, 4, 0});
         blocks.push_back({cell, cell + Int3{1, 1, 1}, lamp(color * 8)});
       });
       take.place(blocks, at({}, grey(0.25)));
     }},
    {"spheres",
     [](Take& take) {
       each_lamp([&](Double3 place, Color color) {
         take.place(Sphere{0.15}, lamp(color * 8), at(place + Double3{0, 1.4, 0}));
       });
     }},
    {"points",
     [](Take& take) {
       each_lamp([&](Double3 place, Color color) {
         take.scene.add(PointLight{place + Double3{0, 1.8, 0}, color});
       });
     }},
    {"spots",
     [](Take& take) {
       each_lamp([&](Double3 place, Color color) {
         take.scene.add(PointLight{place + Double3{0, 2, 0}, color * 2, Double3{0.1, -1, -0.1}, 10, 35});
       });
     }},
    {"sun",
     [](Take& take) {
       take.settings.environment.radiance.reset();
       take.settings.sun = {.azimuth_degrees = 50, .diameter_degrees = 10};
     }},
    {"map",
     [](Take& take) {
       Image map(8, 4, {0.1f, 0.15f, 0.2f});
       map.at(7, 1) = {4, 3, 2};
       map.at(5, 0) = {1, 3, 5};
       take.settings.environment = {.map = std::make_shared<Image>(map)};
     }},
    {"beams", [](Take& take) {
       take.scene.add(DirectionalLight{{-0.5, -1, -0.3}, {1, 0.8f, 0.6f}});
       take.scene.add(DirectionalLight{{0.1, -0.6, -1}, {0.2f, 0.3f, 0.5f}});
     }}};

/// The corner under its panels, with a mirror, smooth glass and frosted glass, so that every stage has work.
inline void build_showroom(Take& take) {
  build_corner(take);
  hang_panels(take);
  Material frosted = glass();
  frosted.roughness = 0.4f;
  take.place(box_mesh(), glass(), at({0.2, 0.21, 0.9}, grey(0.4)));
  take.place(Sphere{0.25}, frosted, at({-0.5, 0.26, 0.8}));
  take.place(rectangle_mesh(), {.roughness = 0, .metallic = 1}, at({0.3, 0.6, -1.1}) * upright);
  take.settings.environment.radiance = {0.1f, 0.1f, 0.1f};
}

/// A closed, dark room of side 6. Its walls are bright, so that most light comes through the cache.
inline void build_room(Take& take) {
  take.place(box_mesh(), {.color = {0.9f, 0.85f, 0.8f}}, at({}, grey(6)));
  take.settings.environment.radiance = black;
  take.look({0, 0, 2.9}, {}, 70);
  take.resize(36, 24);
}

inline constexpr Projection projections[] = {Projection::perspective, Projection::orthographic,
                                             Projection::equirect,    Projection::cylindrical,
                                             Projection::fisheye,     Projection::rig};

}  // namespace voxlume::testing
