#include "render/bvh/solids.hpp"

#include <algorithm>
#include <array>

namespace voxlume::render {
namespace {

constexpr int hue_count = 96, shade_count = 4;

/// Over a box's longest side: the least thickness of its solid, and the most by which that swells so that
/// no two solids have a face in one plane.
constexpr double least_thickness = 0.002, most_swelling = 0.0005;
/// Over the same, the thickness of the bars that outline one.
constexpr double bar_thickness = 0.002;

/// From Ottosson's Oklab, in which colours of one lightness and chroma look equally strong.
Color oklab_color(double lightness, double chroma, double hue_turns) {
  const double a = chroma * std::cos(radians(360 * hue_turns)),
               b = chroma * std::sin(radians(360 * hue_turns));
  const Double3 roots{lightness + 0.3963 * a + 0.2158 * b, lightness - 0.1056 * a - 0.0639 * b,
                      lightness - 0.0895 * a - 1.2915 * b};
  const Double3 cones = roots * roots * roots;
  const Double3 rgb{dot(cones, {4.0767, -3.3077, 0.2310}), dot(cones, {-1.2684, 2.6098, -0.3413}),
                    dot(cones, {-0.0042, -0.7034, 1.7076})};
  return Color(min(max(rgb, {0.01, 0.01, 0.01}), {0.9, 0.9, 0.9}));
}

/// White with a dark rim, which parts boxes of nearly one colour where they overlap.
Bitmap rimmed_face() {
  constexpr int side = 64;
  Bitmap face(side, side);
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const double depth = std::min({x, y, side - 1 - x, side - 1 - y});
      const auto level =
          static_cast<std::uint8_t>(255 - 60 * std::exp(-depth / 0.8) - 25 * std::exp(-depth / 8));
      face.at(x, y) = {level, level, level};
    }
  }
  return face;
}

std::vector<Id<Material>> add_palette(Scene& scene, bool self_lit) {
  const Texture rim{.bitmap = scene.add(rimmed_face()), .wrap_u = Wrap::clamp, .wrap_v = Wrap::clamp};
  std::vector<Id<Material>> palette;
  palette.reserve(hue_count * shade_count);
  for (int i = 0; i < hue_count * shade_count; ++i) {
    const int hue = i / shade_count, shade = i % shade_count;
    const double turns = 0.15 + static_cast<double>(hue) / hue_count;
    // A yellow as dark as the other hues would be olive.
    const double lightness =
        (self_lit ? 0.69 : 0.62) + 0.045 * shade + 0.06 * std::cos(radians(360 * turns - 100));
    palette.push_back(scene.add(
        Material{.color = oklab_color(lightness, 0.13, turns), .unlit = self_lit, .color_texture = rim}));
  }
  return palette;
}

/// Close kin have one hue, so their names move it a little and choose a shade.
std::size_t color_of(const SceneTree::Family& family) {
  const auto hue = static_cast<std::size_t>((family.first + family.width / 2) * hue_count);
  return (hue + (family.name >> 16) % 4) % hue_count * shade_count + (family.name >> 24) % shade_count;
}

Mesh cube(bool self_lit) {
  // In the order of the mesh's faces: +X, -X, +Y, -Y, +Z, -Z.
  constexpr std::array brightness{0.5f, 0.42f, 1.0f, 0.28f, 0.74f, 0.64f};
  Mesh mesh = box_mesh();
  for (std::size_t i = 0; i < mesh.positions.size() && self_lit; ++i)
    mesh.colors.push_back(Color{1, 1, 1} * brightness[i / 4]);
  return mesh;
}

/// The twelve bars along a solid's edges, each as a transform of the same cube.
std::array<Transform, 12> bars_of(const Transform& solid) {
  const Double3 size{length(solid.x), length(solid.y), length(solid.z)};
  const double thickness = bar_thickness * max_component(size);
  std::array<Transform, 12> bars;
  for (int i = 0; i < 12; ++i) {
    const int axis = i / 4;
    Double3 center, scale{thickness / size.x, thickness / size.y, thickness / size.z};
    center[(axis + 1) % 3] = (i & 1) - 0.5;
    center[(axis + 2) % 3] = (i >> 1 & 1) - 0.5;
    scale[axis] = 1;
    bars[i] = solid * Transform::translate(center) * Transform::scale(scale);
  }
  return bars;
}

}  // namespace

Transform solid_of(const SceneTree::Box& box, float shrink) {
  const Double3 size = box.bounds.size() * (1.0 - shrink), longest = Double3{1, 1, 1} * max_component(size);
  const double swelling = most_swelling * (box.family.name >> 8 & 255) / 255;
  return *box.to_render * Transform::translate(box.bounds.center()) *
         Transform::scale(max(size, longest * least_thickness) + longest * swelling);
}

std::vector<std::size_t> boxes_near(std::span<const SceneTree::Box> boxes, Double3 point) {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const Double3 local = solid_of(boxes[i], 0).inverse().point(point);
    if (max_component(max(local, -local)) <= 1.25) found.push_back(i);
  }
  return found;
}

Scene make_solids(std::span<const SceneTree::Box> boxes, const SolidsLook& look, const Transform& to_scene) {
  Scene scene;
  const std::vector<Id<Material>> palette = add_palette(scene, look.self_lit);
  const Id<Mesh> mesh = scene.add(cube(look.self_lit));
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const Transform solid = to_scene * solid_of(boxes[i], look.shrink);
    const Id<Material> material = palette[color_of(boxes[i].family)];
    if (std::ranges::binary_search(look.outlined, i)) {
      for (const Transform& bar : bars_of(solid)) scene.add(Object{mesh, material, bar});
    } else {
      scene.add(Object{mesh, material, solid});
    }
  }
  return scene;
}

}  // namespace voxlume::render
