/// A temple garden in the evening. Everything in it is a shape that is painted, carved or tinted.
#include <voxlume/shapes.hpp>

#include <random>

#include "samples/samples.hpp"

namespace voxlume::samples {
namespace {

using namespace voxlume::shapes;

constexpr Bounds plot{{-104, 0, -64}, {104, 112, 64}};
constexpr int resolution = 208;
constexpr double lake = 13, terrace = 25;
constexpr Double3 summit{-52, 0, -34}, temple{52, terrace, -18};

constexpr Int3 vermilion{214, 58, 36}, slate{52, 78, 88}, plaster{240, 230, 208}, granite{168, 164, 156},
    timber{86, 56, 42}, sand{226, 206, 158};

/// The sRGB colour, a little lighter or darker from place to place.
Voxel mottled(Double3 color, Double3 p, double amount = 0.12) {
  const Vector3<std::uint8_t> c(min(color * (1 + amount * (noise(p * 0.9) - 0.5)), {255, 255, 255}));
  return Voxel::color(c.x, c.y, c.z);
}

VoxelShape made_of(Int3 color, double amount = 0.12) {
  return [=](Double3 p) { return mottled(Double3(color), p, amount); };
}

Double3 mix(Double3 a, Double3 b, double t) { return a + (b - a) * std::clamp(t, 0.0, 1.0); }

double bump(double x, double z, Double3 center, double width) {
  return std::exp(-(std::pow(x - center.x, 2) + std::pow(z - center.z, 2)) / (width * width));
}

/// The middle of the stream that runs from behind the hills into the lake.
double stream_x(double z) { return 10 + 7 * std::sin(z / 15); }

double ground(double x, double z) {
  const double out = std::hypot(x - summit.x, z - summit.z);
  const double gullies =
      noise({(x - summit.x) / (out + 4) * 5, out / 40, (z - summit.z) / (out + 4) * 5}, 3, 2);
  const double mountain = std::min(82 * std::exp(-out / 27) * (0.9 + 0.2 * gullies), 62.0);
  const double land = 13 + 7 * noise({x / 30, 0, z / 30}, 7, 3) + mountain + 10 * bump(x, z, temple, 44);
  const double wet = 1.5 * bump(x, z, {-14, 0, 56}, 38) + 1.1 * bump(x, z, {30, 0, 62}, 24) +
                     0.95 * bump(x, 0, {stream_x(z), 0, 0}, 9);
  return std::lerp(land, 5.0, std::min(wet, 1.0));
}

/// Bands of rock, which show where the plot is cut off.
Voxel strata(Double3 p) {
  const double band = noise({p.x / 70, p.y / 2.6 + 2 * noise(p / 45), p.z / 70}, 5);
  return mottled(mix({104, 78, 66}, {176, 134, 96}, 2 * band - 0.5), p);
}

Voxel turf(Double3 p) {
  if (p.y < lake + 1.2) return mottled(mix({96, 150, 140}, Double3(sand), (p.y - 5) / 7), p);
  const double height = p.y + 16 * (noise(p * Double3{0.25, 0.04, 0.25}, 2, 2) - 0.5);
  if (height > 54) return mottled({246, 246, 252}, p, 0.04);
  const Double3 grass = mix({84, 136, 58}, {150, 176, 66}, 2 * noise(p / 16, 4, 2) - 0.5);
  return mottled(mix(grass, {104, 104, 128}, (height - 33) / 9), p);
}

/// Its middle stands on `foot`.
VoxelShape slab(Double3 foot, Double3 size, VoxelShape fill = {}) {
  const Double3 half{size.x / 2, 0, size.z / 2};
  return box(foot - half, foot + half + Double3{0, size.y, 0}, std::move(fill));
}

Double3 up(double height) { return {0, height, 0}; }

class Garden {
 public:
  explicit Garden(Scene& scene)
      : water_(block(scene, {.name = "water",
                             .color = {0.5f, 0.86f, 0.92f},
                             .roughness = 0.04f,
                             .specular = 1,
                             .transmission = 1,
                             .ior = 1.33f})),
        gold_(block(scene, material_preset("gold"))),
        paper_(block(scene,
                     {.name = "lit paper", .color = {0.3f, 0.2f, 0.1f}, .emission = {3.4f, 1.35f, 0.22f}})) {
    add_land();
    add_woods();
    add_temple();
    add_gate({-10, 4, 44});
    add_bridge({stream_x(12), lake, 12});
    for (const auto& [x, z] : {std::pair{-42.0, 22.0}, {40, 20}, {66, 22}, {-62, 52}})
      add_lantern({x, ground(x, z), z});
  }

  Canvas canvas{plot};

 private:
  Voxel block(Scene& scene, const Material& material) { return canvas.block(scene.add(material)); }

  void add_land() {
    canvas.paint(box(plot.lower, {plot.upper.x, lake, plot.upper.z}, water_));
    // A shape may take a whole upright row at once, and so find the height of the ground only once for it.
    canvas.paint({plot, [](Double3 start, Double3 step, std::span<Voxel> row) {
                    const double top = ground(start.x, start.z);
                    for (Voxel& voxel : row) {
                      if (start.y < top) voxel = start.y < top - 4 ? strata(start) : turf(start);
                      start = start + step;
                    }
                  }});
    canvas.carve(sphere(summit + up(80), 7.5));
  }

  void add_pine(Double3 root, double height) {
    canvas.paint(cylinder(root - up(2), 1, height / 2, made_of(timber)));
    for (int tier = 0; tier < 3; ++tier) {
      canvas.paint(cone(root + up(height * (0.18 + 0.22 * tier)), height * (0.31 - 0.06 * tier),
                        height * 0.46, made_of({38 + 8 * tier, 92 + 12 * tier, 64}, 0.3)));
    }
  }

  void add_blossom(Double3 root, double size, Double3 shade, Double3 light) {
    canvas.tint(sphere(root, size * 1.2,
                       [=](Double3 p) { return noise(p * 1.3) > 0.7 ? mottled(light, p) : Voxel{}; }));
    canvas.paint(cylinder(root - up(2), 1.3, size + 3, made_of(timber)));
    for (int i = 0; i < 6; ++i) {
      const Transform turn = Transform::translate(root + up(size * 0.6)) *
                             Transform::rotate({0, 1, 0}, 72 * i + root.x) *
                             Transform::rotate({0, 0, 1}, i == 0 ? 0 : 52);
      const Double3 center = turn.point(up(size * (i == 0 ? 1 : 0.85)));
      const double radius = size * 0.62;
      canvas.paint(turn * cylinder({}, 0.8, size * 0.8, made_of(timber)));
      canvas.paint(sphere(center, radius, [=](Double3 p) {
        const double out = length((p - center) * Double3{1, 1.35, 1}) / radius;
        return out + 0.5 * noise(p * 0.6) < 1.15
                   ? mottled(mix(shade, light, 0.5 + (p.y - center.y) / radius), p)
                   : Voxel{};
      }));
    }
  }

  void add_woods() {
    std::mt19937 random(3);
    const auto between = [&](double low, double high) {
      return low + (high - low) * (random() % 1024) / 1024;
    };
    std::vector<Double3> roots;
    for (int attempt = 0; attempt < 500; ++attempt) {
      const double x = between(-98, 98), z = between(-58, 12), height = between(11, 19);
      const Double3 root{x, ground(x, z), z};
      const bool crowded =
          std::ranges::any_of(roots, [&](Double3 other) { return length(other - root) < 9; });
      if (crowded || root.y < lake + 3 || root.y > 31 || length(root - temple) < 33 || (z > -8 && x > -30))
        continue;
      add_pine(roots.emplace_back(root), height);
    }
    for (const Double3 tree : {Double3{-74, 11, 34}, {-90, 8, 50}, {-46, 7, 8}, {86, 11, 30}, {24, 7, -6}})
      add_blossom({tree.x, ground(tree.x, tree.z), tree.z}, tree.y, {232, 128, 164}, {255, 204, 218});
    for (const Double3 tree : {Double3{91, 8, 4}, {70, 6, 50}})
      add_blossom({tree.x, ground(tree.x, tree.z), tree.z}, tree.y, {200, 62, 30}, {248, 158, 48});
  }

  /// A hollow pyramid whose sides sag, and whose corners turn up.
  void add_roof(Double3 foot, double side, double rise) {
    canvas.paint(slab(foot, {side, rise + 4, side}, [=, this](Double3 p) {
      const double x = std::abs(p.x - foot.x) / side * 2, z = std::abs(p.z - foot.z) / side * 2;
      const double under = foot.y + rise * std::pow(1 - std::max(x, z), 1.5) + 2.6 * std::pow(x * z, 4);
      if (p.y < under || p.y > under + 2) return Voxel{};
      if (std::min(x, z) > 1 - 3 / side) return gold_;
      const bool rib = static_cast<int>(std::min(x, z) * side / 2) % 2 == 0;
      return mottled(Double3(slate) * (rib ? 1.2 : 1), p);
    }));
  }

  void add_storey(Double3 foot, double side) {
    constexpr double height = 12;
    canvas.paint(slab(foot, {side, height, side}, made_of(plaster, 0.04)));
    for (const Double3 window : {Double3{side - 8, 4, side}, {side, 4, side - 8}})
      canvas.tint(slab(foot + up(4), window, paper_));
    for (const double level : {2, 8})
      canvas.paint(slab(foot + up(level), {side + 2, 1, side + 2}, made_of(vermilion)));
    for (int turn = 0; turn < 4; ++turn) {
      const Transform place = Transform::translate(foot) * Transform::rotate({0, 1, 0}, 90 * turn);
      canvas.paint(place * slab({side / 2, 0, side / 2}, {2, height - 1, 2}, made_of(vermilion)));
      canvas.tint(place * slab({0, 0, side / 2}, {2, height, 2}, made_of(vermilion)));
    }
    add_roof(foot + up(8), side + 16, side > 12 ? 9 : 11);
  }

  void add_temple() {
    canvas.carve(slab(temple, {42, 20, 42}));
    canvas.paint(slab(temple - up(12), {40, 12, 40}, made_of(granite, 0.25)));
    for (int step = 0; step < 10; ++step) {
      const Double3 tread = temple + Double3{0, -1.0 - step, 21.0 + 2 * step};
      canvas.carve(slab(tread, {10, 10, 2}));
      canvas.paint(slab(tread - up(6), {12, 6, 2}, made_of(granite, 0.25)));
    }
    canvas.paint(slab(temple, {30, 2, 30}, made_of(granite, 0.25)));
    for (int storey = 0; storey < 5; ++storey) add_storey(temple + up(12 * storey), 20 - 2 * storey);
    canvas.paint(cone(temple + up(64), 1.8, 24, gold_));
    for (int ring = 0; ring < 4; ++ring)
      canvas.paint(cylinder(temple + up(69 + 2 * ring), 3 - 0.4 * ring, 1, gold_));
  }

  void add_gate(Double3 foot) {
    for (const double x : {-9, 9}) {
      canvas.paint(cylinder(foot + Double3{x, 0, 0}, 1.8, 30, made_of(vermilion)));
      canvas.paint(cylinder(foot + Double3{x, 0, 0}, 2.4, 12, made_of(slate)));
    }
    canvas.paint(slab(foot + up(24), {26, 2, 2}, made_of(vermilion)));
    canvas.paint(slab(foot + up(26), {2, 4, 2}, gold_));
    canvas.paint(slab(foot + up(29), {32, 8, 4}, [=](Double3 p) {
      const double y = p.y - foot.y - 29 - 2.2 * std::pow((p.x - foot.x) / 16, 4);
      return y < 0 || y > 3 ? Voxel{} : mottled(Double3(y < 2 ? vermilion : slate), p);
    }));
  }

  /// Each part is a slice of a ring about one axis.
  void add_bridge(Double3 middle) {
    const Double3 axis = middle - up(14);
    canvas.paint(slab(middle, {38, 14, 10}, [=](Double3 p) {
      const Double3 d = p - axis;
      const double out = std::hypot(d.x, d.y) - 21.5;
      const bool side = std::abs(d.z) > 4, post = static_cast<int>(std::abs(d.x) + 1) % 4 == 0;
      if (out < 0 || out > (side ? 5.4 : 1.8)) return Voxel{};
      if (!side) return mottled({176, 128, 84}, p, 0.3);
      return out < 1.8 || out > 4.2 || post ? mottled(Double3(vermilion), p) : Voxel{};
    }));
  }

  void add_lantern(Double3 place) {
    const Double3 foot{place.x, std::floor(place.y), place.z};
    canvas.paint(slab(foot - up(2), {2, 6, 2}, made_of(granite)));
    canvas.paint(slab(foot + up(4), {4, 1, 4}, made_of(granite)));
    canvas.paint(slab(foot + up(5), {2, 2, 2}, paper_));
    canvas.paint(pyramid(foot + up(7), 7, 3.4, made_of(granite)));
  }

  Voxel water_, gold_, paper_;
};

}  // namespace

Scene shapes() {
  Scene scene;
  Garden(scene).canvas.add_to(scene, resolution);
  Settings& settings = scene.settings;
  settings.camera = {.eye = Double3{96, 124, 316}, .target = Double3{5, 34, 0}, .fov_degrees = 27};
  settings.sun.azimuth_degrees = -48;
  settings.sun.elevation_degrees = 19;
  settings.ground.color = {0.2f, 0.3f, 0.42f};
  return scene;
}

}  // namespace voxlume::samples
