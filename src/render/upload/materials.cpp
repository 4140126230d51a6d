#include "render/upload/materials.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/fail.hpp"
#include "render/convert.hpp"

namespace voxlume::render {
namespace {

constexpr std::int32_t texture_bits = layout::material_color_texture | layout::material_emission_texture |
                                      layout::material_lobe_texture | layout::material_texture_alpha;

float mean_luminance(const Bitmap& bitmap) {
  std::array<float, 256> linear{};
  for (int i = 0; i < 256; ++i) linear[i] = srgb_to_linear(static_cast<float>(i) / 255);
  double sum = 0;
  for (const Rgba8 p : bitmap.pixels) sum += luminance({linear[p.r], linear[p.g], linear[p.b]});
  return static_cast<float>(sum / static_cast<double>(bitmap.pixels.size()));
}

bool has_alpha(const Bitmap& bitmap) {
  return std::ranges::any_of(bitmap.pixels, [](Rgba8 p) { return p.a < 255; });
}

std::int32_t flag(bool set, std::int32_t bit) { return set ? bit : 0; }

}  // namespace

MaterialTables::MaterialTables(const Scene& scene) : textures{{.width = 1, .height = 1}} {
  std::size_t total = 0;
  for (const Bitmap& bitmap : scene.all<Bitmap>()) {
    bitmaps_.push_back({.first_texel = static_cast<std::int32_t>(total)});
    total += bitmap.pixels.size();
    if (total > INT32_MAX) fail("a scene's textures may have at most {} texels", INT32_MAX);
  }
  texels = Table<std::int32_t>(total);
  for (std::size_t i = 0; i < bitmaps_.size(); ++i) {
    const auto& pixels = scene.all<Bitmap>()[i].pixels;
    std::memcpy(&texels[bitmaps_[i].first_texel], pixels.data(), pixels.size() * sizeof(Rgba8));
  }
  add(scene, {.color = {1, 1, 1}});
  add(scene, {});
  for (const Material& material : scene.all<Material>()) add(scene, material);
}

std::int32_t MaterialTables::add_for_voxels(Id<Material> id) {
  layout::Material copy = materials[index_of(id)];
  copy.base.bits &=
      ~(texture_bits | layout::material_cutout | layout::material_emits_behind | layout::material_thin);
  materials.push_back(copy);
  brightness.push_back(luminance(Color(from_layout(copy.emission.radiance))));
  return static_cast<std::int32_t>(materials.size() - 1);
}

void MaterialTables::add_texture(const Scene& scene, const Texture& t) {
  if (!t.bitmap) return textures.push_back(textures[0]);
  const Bitmap& bitmap = scene.get(t.bitmap);
  const std::int32_t bits = flag(t.wrap_u == Wrap::clamp, layout::texture_clamp_u) |
                            flag(t.wrap_u == Wrap::mirror, layout::texture_mirror_u) |
                            flag(t.wrap_v == Wrap::clamp, layout::texture_clamp_v) |
                            flag(t.wrap_v == Wrap::mirror, layout::texture_mirror_v) |
                            flag(t.nearest, layout::texture_nearest);
  textures.push_back({bitmaps_[t.bitmap.index].first_texel, bitmap.width, bitmap.height, bits, t.u_axis.x,
                      t.v_axis.x, t.offset.x, t.u_axis.y, t.v_axis.y, t.offset.y});
}

void MaterialTables::add(const Scene& scene, const Material& m) {
  const Id<Bitmap> color = m.color_texture.bitmap, glow = m.emission_texture.bitmap,
                   lobes = m.roughness_metallic_texture.bitmap;
  const auto measured = [&](Id<Bitmap> id, auto member, const auto& measure) {
    auto& known = bitmaps_[id.index].*member;
    if (!known) known = measure(scene.get(id));
    return *known;
  };
  const bool alpha = color && !m.ignore_texture_alpha && measured(color, &BitmapFacts::has_alpha, has_alpha);
  brightness.push_back(luminance(m.emission) *
                       (glow ? measured(glow, &BitmapFacts::mean_luminance, mean_luminance) : 1));

  const std::int32_t bits =
      flag(m.metallic + m.specular + m.transmission > 0, layout::material_glossy) |
      flag(m.thin, layout::material_thin) | flag(brightness.back() > 0, layout::material_emits) |
      flag(m.emit_both_sides, layout::material_emits_behind) |
      flag(bool(color), layout::material_color_texture) |
      flag(bool(glow), layout::material_emission_texture) | flag(bool(lobes), layout::material_lobe_texture) |
      flag(alpha, layout::material_texture_alpha) |
      flag(alpha || m.opacity < 1 || m.alpha_cutoff > 1, layout::material_cutout);
  const bool textured = (bits & texture_bits) != 0;
  materials.push_back(
      {{to_layout(m.color), bits},
       {to_layout(m.emission), 0},
       {m.roughness, m.metallic, m.specular, m.transmission},
       {m.ior, m.opacity, m.alpha_cutoff, textured ? static_cast<std::int32_t>(textures.size()) : 0}});
  if (!textured) return;
  for (const Texture* texture : {&m.color_texture, &m.emission_texture, &m.roughness_metallic_texture})
    add_texture(scene, *texture);
}

}  // namespace voxlume::render
