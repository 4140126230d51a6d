#include "samples/room/finishes.hpp"

#include "samples/patterns.hpp"

namespace voxlume::samples {
namespace {

constexpr Color white{1, 1, 1};
constexpr Paint paper{236, 226, 206}, rust{184, 84, 48}, ochre{222, 164, 70}, navy{36, 56, 80},
    sage{126, 146, 126};

constexpr int print_width = 240, print_height = 320;

/// Lays `ink` where `inside`, a distance in widths of the print, is positive.
Paint printed(Paint ground, Paint ink, float inside) { return mix(ground, ink, 0.5f + inside * print_width); }

/// `picture(x, y)` within a margin. Both are in widths, from the middle, and y is up.
Bitmap print(const auto& picture) {
  return painted(print_width, print_height, [&](float u, float v) {
    const float x = u - 0.5f, y = (0.5f - v) * print_height / print_width;
    return printed(picture(x, y), paper, std::max(std::abs(x) - 0.41f, std::abs(y) - 0.575f));
  });
}

Paint hills_at_sunset(float x, float y) {
  Paint color = printed({226, 196, 164}, rust, 0.19f - std::hypot(x - 0.08f, y - 0.2f));
  color = printed(color, ochre, 0.02f + 0.07f * std::sin(6 * x + 3.4f) - y);
  color = printed(color, sage, -0.15f + 0.09f * std::sin(5 * x + 0.2f) - y);
  return printed(color, navy, -0.35f + 0.08f * std::sin(4.5f * x + 2.9f) - y);
}

Paint arches(float x, float y) {
  Paint color = printed({214, 206, 184}, navy, 0.085f - std::hypot(x + 0.2f, y - 0.41f));
  const float out = std::hypot(x, std::max(y + 0.08f, 0.0f));
  float edge = 0.335f;
  for (const Paint ink : {rust, ochre, paper, navy}) {
    color = printed(color, ink, edge - out);
    edge -= 0.078f;
  }
  return color;
}

/// Cream wool with a wandering lattice of diamonds, inside a border.
Paint berber_carpet(float u, float v) {
  const float tuft = noise(u, v, 230, 170), wander = 0.05f * noise(u, v, 30, 22) + 0.04f * tuft;
  const auto from_line = [&](float t) { return std::abs(t + wander - std::floor(t + wander) - 0.5f); };
  const float lattice = std::min(from_line(7 * u + 4 * v), from_line(7 * u - 4 * v));
  const float from_edge = std::min(1.45f * (0.5f - std::abs(u - 0.5f)), 0.5f - std::abs(v - 0.5f));
  const float line = from_edge > 0.06f ? lattice : 4 * std::abs(from_edge - 0.055f);
  return mix({70, 62, 58}, {226, 216, 196}, line * 40 - 0.5f) * (0.9f + 0.14f * tuft);
}

Id<Material> gloss(Scene& scene, const char* name, Color color, float roughness, Texture texture = {}) {
  return scene.add(Material{
      .name = name, .color = color, .roughness = roughness, .specular = 1, .color_texture = texture});
}

Id<Material> matte(Scene& scene, const char* name, Color color, Texture texture = {}, Texture normals = {}) {
  return scene.add(
      Material{.name = name, .color = color, .color_texture = texture, .normal_texture = normals});
}

Id<Material> lamp(Scene& scene, const char* name, Color radiance) {
  return scene.add(Material{.name = name, .color = {}, .emission = radiance, .emit_both_sides = false});
}

}  // namespace

Finishes::Finishes(Scene& scene) {
  green_paint = gloss(scene, "green paint", {0.04f, 0.115f, 0.105f}, 0.55f);
  plaster = matte(scene, "plaster", {0.74f, 0.71f, 0.65f});
  const Texture grain = tiled(scene, wood({206, 162, 112}, {136, 92, 54}, 8));
  oak = gloss(scene, "oak", white, 0.33f, grain);
  walnut = gloss(scene, "walnut", {0.44f, 0.36f, 0.3f}, 0.38f, {.bitmap = grain.bitmap, .v_axis = {0, 2}});
  marble =
      gloss(scene, "marble", white, 0.2f, tiled(scene, samples::marble({232, 228, 220}, {110, 108, 108})));
  gold = add_preset(scene, "gold", [](Material& m) { m.roughness = 0.3f; });
  glass = add_preset(scene, "glass", [](Material& m) { m.color = {0.93f, 0.98f, 0.96f}; });
  amber_glass = add_preset(scene, "glass", [](Material& m) { m.color = {1, 0.72f, 0.42f}; });

  const Texture threads = tiled(scene, weave(), 12, 12);
  const auto cloth = [&](Color color, Color sheen_color, Texture normals) {
    return add_preset(scene, "fabric", [&](Material& m) {
      m.color = color;
      m.sheen_color = sheen_color;
      m.normal_texture = normals;
    });
  };
  velvet = cloth({0.36f, 0.075f, 0.025f}, {0.7f, 0.3f, 0.16f}, {});
  linen = cloth({0.72f, 0.66f, 0.56f}, {0.4f, 0.4f, 0.4f}, threads);
  ochre_cloth = cloth({0.62f, 0.33f, 0.05f}, {0.5f, 0.4f, 0.2f}, threads);
  blue_cloth = cloth({0.025f, 0.06f, 0.11f}, {0.15f, 0.25f, 0.35f}, threads);
  const Bitmap pile = relief(64, [](float u, float v) { return 0.04f * noise(u, v, 16, 16); });
  carpet = matte(scene, "carpet", white, tiled(scene, painted(480, 336, berber_carpet)),
                 tiled(scene, pile, 12, 8));

  porcelain = gloss(scene, "porcelain", {0.8f, 0.78f, 0.73f}, 0.2f);
  clay = matte(scene, "clay", {0.5f, 0.22f, 0.12f});
  leaf = gloss(scene, "leaf", {0.1f, 0.27f, 0.045f}, 0.38f);
  black = matte(scene, "black", {0.025f, 0.022f, 0.02f});
  sunset_print = matte(scene, "sunset print", white, tiled(scene, print(hills_at_sunset)));
  arch_print = matte(scene, "arch print", white, tiled(scene, print(arches)));

  bulb = lamp(scene, "bulb", {520, 345, 180});
  dusk = lamp(scene, "dusk", {4.3f, 4.8f, 5.5f});
}

}  // namespace voxlume::samples
