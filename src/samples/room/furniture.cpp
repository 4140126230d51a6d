#include "samples/room/furniture.hpp"

namespace voxlume::samples {
namespace {

Mesh turned_leg(double height, double top_radius) {
  return lathe(rounded({{0, height}, {top_radius, height}, {top_radius * 0.55, 0}, {0, 0}}, 0.005), 14);
}

Mesh disc(double radius, double thickness) {
  return lathe(rounded({{0, thickness}, {radius, thickness}, {radius, 0}, {0, 0}}, thickness / 3), 48);
}

/// A square cushion that stands on its edge and leans back.
void add_pillow(const Assembly& pillow, double side, Id<Material> cloth) {
  const Mesh face = sheet(16, 16, [&](double u, double v) {
    // Sines crowd the rows toward the seam, where the cloth turns.
    const double across = radians(180 * u), down = radians(180 * v), x = -std::cos(across),
                 y = std::cos(down);
    const double full = std::sin(across) * std::sin(down);
    return Double3{x * (0.46 + 0.04 * y * y) + 0.004 * u, y * (0.46 + 0.04 * x * x) - 0.004 * v,
                   0.17 * full} *
           side;
  });
  for (const double turn : {0, 180})
    pillow.add(face, cloth, at({}, -22, x_axis) * at({0, side / 2, 0}, turn));
}

void add_book(const Assembly& book, const Finishes& with, Id<Material> cover) {
  book.box({0, 0.016, 0}, {0.27, 0.022, 0.19}, with.plaster, 0.001);
  for (const double y : {0.0025, 0.0295}) book.box({0, y, 0}, {0.28, 0.004, 0.2}, cover, 0.001);
  book.box({0, 0.016, 0.1}, {0.282, 0.032, 0.008}, cover, 0.003);
}

/// An arching stem that leaves the origin toward +X, with a row of blades down each side.
void add_frond(const Assembly& frond, double height, double reach, Id<Material> green) {
  const auto stem = [&](double t) {
    return Double3{reach * (0.15 * t + 0.85 * t * t * t),
                   height * t * (1 - 0.3 * reach / height * t * t * t * t)};
  };
  Path path;
  for (int i = 0; i <= 12; ++i) path.push_back(stem(i / 12.0));
  frond.add(tube(path, 0.005), green);
  constexpr int pairs = 15;
  for (int i = 0; i < 2 * pairs; ++i) {
    const double place = (i + 1.0) / (2 * pairs), t = 0.48 + 0.52 * place;
    const Double3 ahead = normalize(stem(t + 0.01) - stem(t));
    const Double3 out = normalize(z_axis * ((i % 2 == 0 ? 1 : -1) * (1.15 - place * place)) + ahead * 0.7);
    const Double3 fold = normalize(cross(out, ahead)), across = cross(fold, out);
    const double blade = 0.2 + 0.15 * std::sin(3 * place);
    frond.add(sheet(2, 5,
                    [&](double u, double v) {
                      const double width = 0.002 + 0.14 * v * (1 - v) * (1.4 - v);
                      return stem(t) + (out * v - y_axis * (0.35 * v * v)) * blade +
                             (across * (u - 0.5) + fold * ((u - 0.5) * (u - 0.5))) * width;
                    }),
              green);
  }
}

}  // namespace

void add_frame(const Assembly& frame, double width, double height, double bar, double depth,
               Id<Material> material) {
  for (const double side : {-0.5, 0.5}) {
    frame.box({side * width, 0, 0}, {bar, height + bar, depth}, material, bar / 4);
    // Thinner, so that no two faces coincide at the corners.
    frame.box({0, side * height, 0}, {width, bar * 0.98, depth * 0.98}, material, bar / 4);
  }
}

void add_sofa(const Assembly& sofa, const Finishes& with) {
  sofa.box({0, 0.185, 0}, {2.24, 0.05, 0.86}, with.walnut, 0.015);
  sofa.box({0, 0.26, 0}, {2.2, 0.12, 0.86}, with.velvet, 0.04);
  for (const double side : {-1, 1}) {
    for (const double z : {-0.35, 0.35})
      sofa.add(turned_leg(0.17, 0.028), with.gold, at({side * 1.02, 0, z}));
    sofa.add(rounded_box({0.17, 0.46, 0.9}, 0.075, {0.012, 0.005, 0}), with.velvet,
             at({side * 1.07, 0.43, 0}, -5 * side, z_axis));
    sofa.add(rounded_box({0.98, 0.14, 0.74}, 0.05, {0, 0.03, 0.01}), with.velvet,
             at({side * 0.492, 0.385, 0.09}));
  }
  constexpr int channels = 10;
  for (int i = 0; i < channels; ++i) {
    const Transform place = at({(i - (channels - 1) / 2.0) * 0.204, 0.6, -0.33}, -9, x_axis);
    sofa.add(rounded_box({0.215, 0.58, 0.19}, 0.07, {0, 0.008, 0.018}), with.velvet, place);
  }
  add_pillow(sofa.part(at({-0.72, 0.46, 0.0}, 24)), 0.48, with.linen);
  add_pillow(sofa.part(at({-0.44, 0.47, 0.1}, 6)), 0.37, with.blue_cloth);
  add_pillow(sofa.part(at({0.72, 0.46, 0.0}, -26)), 0.46, with.ochre_cloth);
}

void add_armchair(const Assembly& chair, const Finishes& with, Id<Material> cushion) {
  for (const double side : {-1, 1}) {
    const double x = side * 0.33;
    chair.add(turned_leg(0.56, 0.023), with.walnut, at({x, 0, 0.33}, -7, x_axis));
    chair.add(turned_leg(0.54, 0.023), with.walnut, at({x, 0, -0.4}, 17, x_axis));
    chair.add(rounded_box({0.065, 0.026, 0.68}, 0.012), with.walnut, at({x, 0.545, 0.01}, -4, x_axis));
    chair.box({x, 0.27, -0.01}, {0.024, 0.05, 0.62}, with.walnut, 0.008);
    chair.box({0, 0.27, side * 0.29}, {0.66, 0.048, 0.024}, with.walnut, 0.008);
  }
  chair.add(rounded_box({0.6, 0.11, 0.6}, 0.04, {0, 0.025, 0.008}), cushion, at({0, 0.35, 0.04}, -4, x_axis));
  const Assembly back = chair.part(at({0, 0.28, -0.29}, -17, x_axis));
  back.box({0, 0.54, 0}, {0.62, 0.055, 0.028}, with.walnut, 0.012);
  for (int i = -3; i <= 3; ++i) back.add(turned_leg(0.53, 0.012), with.walnut, at({i * 0.092, 0, 0}));
  back.add(rounded_box({0.57, 0.46, 0.1}, 0.04, {0, 0.008, 0.025}), cushion, at({0, 0.35, 0.085}));
}

void add_coffee_table(const Assembly& table, const Finishes& with) {
  constexpr double radius = 0.46, height = 0.36, top = height + 0.025;
  table.add(disc(radius, 0.025), with.marble, at({0, height, 0}));
  for (const double turn : {30, 120}) {
    const double x = radius - 0.05;
    table.add(tube(rounded({{-x, height}, {-x, 0.012}, {x, 0.012}, {x, height}}, 0.09), 0.012), with.gold,
              at({}, turn));
  }
  add_book(table.part(at({-0.17, top, 0.1}, 14)), with, with.blue_cloth);
  add_book(table.part(at({-0.17, top + 0.032, 0.1}, -6)), with, with.clay);
  table.ball({-0.17, top + 0.109, 0.1}, 0.045, with.gold);
  const Path bowl{{0, 0.012}, {0.09, 0.014}, {0.135, 0.07}, {0.143, 0.07}, {0.1, 0.001}, {0, 0.001}};
  table.add(lathe(rounded(bowl, 0.05)), with.gold, at({0.2, top, 0.12}));
  const Path vase{{0, 0.18},    {0.016, 0.2}, {0.022, 0.27}, {0.03, 0.27},
                  {0.02, 0.18}, {0.1, 0.11},  {0.05, 0},     {0, 0}};
  table.add(lathe(rounded(vase, 0.05)), with.porcelain, at({0.06, top, -0.18}));
}

void add_side_table(const Assembly& table, const Finishes& with) {
  const Path profile{{0, 0.52},     {0.22, 0.52},  {0.22, 0.495}, {0.03, 0.48},  {0.018, 0.4}, {0.04, 0.37},
                     {0.016, 0.34}, {0.065, 0.17}, {0.02, 0.07},  {0.15, 0.025}, {0.15, 0},    {0, 0}};
  table.add(lathe(rounded(profile, 0.025)), with.walnut);
  const Path jar{{0, 0.1},     {0.03, 0.1}, {0.035, 0.17}, {0.045, 0.17},
                 {0.04, 0.14}, {0.1, 0.09}, {0.045, 0},    {0, 0}};
  table.add(lathe(rounded(jar, 0.04)), with.clay, at({0.02, 0.52, 0}));
}

void add_floor_lamp(const Assembly& lamp, const Finishes& with) {
  constexpr double reach = 0.6, hook = 1.8;
  lamp.add(disc(0.16, 0.04), with.marble);
  lamp.add(tube(rounded(rounded({{0, 0}, {0, 2.12}, {-reach, 2.12}, {-reach, hook}}, 0.3), 0.2), 0.01),
           with.gold);
  // The bulb hangs clear under a flat shade, so that nearly every ray toward it arrives. A pale or
  // shiny shade would be a second lamp that only chance could find.
  const Path shade{{0, 0.02},      {0.024, 0.02}, {0.026, -0.04}, {0.19, -0.075},
                   {0.19, -0.082}, {0.02, -0.05}, {0.018, -0.13}, {0, -0.13}};
  lamp.add(lathe(rounded(shade, 0.01)), with.black, at({-reach, hook, 0}));
  lamp.ball({-reach, hook - 0.182, 0}, 0.052, with.bulb);
}

void add_glass_screen(const Assembly& screen, const Finishes& with) {
  constexpr double width = 0.46, foot = 0.06, spring = 1.72, half = width / 2;
  Transform hinge;
  for (int leaf = 0; leaf < 3; ++leaf) {
    const Assembly panel = screen.part(hinge * at({half + 0.012, 0, 0}));
    Path frame{{-half, 0}};
    for (int i = 0; i <= 16; ++i)
      frame.push_back({-half * std::cos(radians(i * 11.25)), spring + half * std::sin(radians(i * 11.25))});
    frame.push_back({half, 0});
    panel.add(tube(frame, 0.011), with.gold);
    const double split = leaf == 1 ? 1.2 : 0.62;
    for (const double y : {foot, split, spring}) panel.add(tube({{-half, y}, {half, y}}, 0.008), with.gold);
    const auto pane = [&](double low, double high, Id<Material> glass) {
      panel.add(box_mesh(), glass,
                at({0, (low + high) / 2, 0}) * Transform::scale({width, high - low - 0.002, 0.006}));
    };
    pane(foot, split, leaf == 1 ? with.glass : with.amber_glass);
    pane(split, spring, leaf == 1 ? with.amber_glass : with.glass);
    hinge = hinge * at({width + 0.024, 0, 0}, leaf == 0 ? -50 : 50);
  }
}

void add_palm(const Assembly& palm, const Finishes& with) {
  const Path pot{{0.19, 0.34}, {0.195, 0.42}, {0.215, 0.42}, {0.25, 0.2}, {0.15, 0}, {0, 0}};
  palm.add(lathe(rounded(pot, 0.1)), with.clay);
  palm.add(disc(0.2, 0.02), with.black, at({0, 0.35, 0}));
  constexpr int fronds = 13;
  for (int i = 0; i < fronds; ++i) {
    const double age = i / (fronds - 1.0);  // Old fronds are low and spread wide.
    add_frond(palm.part(at({0, 0.36, 0}, 137.5 * i) * at({0.03, 0, 0})), 1.75 - 0.9 * age,
              0.3 + 0.35 * std::sqrt(age), with.leaf);
  }
}

}  // namespace voxlume::samples
