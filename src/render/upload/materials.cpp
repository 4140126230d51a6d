#include "render/upload/materials.hpp"

#include <algorithm>
#include <cstddef>

#include "base/fail.hpp"
#include "render/convert.hpp"

namespace voxlume::render {
namespace {

using Lobes = layout::Lobes<float, layout::Triple>;

/// Calls `visit` with the name of each parameter of the lobes, its member in `Material`, and its own.
template <class Visit>
void each_lobe_parameter(const Visit& visit) {
  visit("roughness", &Material::roughness, &Lobes::roughness);
  visit("metallic", &Material::metallic, &Lobes::metallic);
  visit("specular", &Material::specular, &Lobes::specular);
  visit("transmission", &Material::transmission, &Lobes::transmission);
  visit("ior", &Material::ior, &Lobes::ior);
  visit("diffuse_roughness", &Material::diffuse_roughness, &Lobes::diffuse_roughness);
  visit("anisotropy", &Material::anisotropy, &Lobes::anisotropy);
  visit("anisotropy_rotation", &Material::anisotropy_degrees, &Lobes::anisotropy_degrees);
  visit("coat", &Material::coat, &Lobes::coat);
  visit("coat_roughness", &Material::coat_roughness, &Lobes::coat_roughness);
  visit("coat_ior", &Material::coat_ior, &Lobes::coat_ior);
  visit("sheen", &Material::sheen, &Lobes::sheen);
  visit("sheen_roughness", &Material::sheen_roughness, &Lobes::sheen_roughness);
  visit("iridescence", &Material::iridescence, &Lobes::iridescence);
  visit("film_ior", &Material::film_ior, &Lobes::film_ior);
  visit("film_thickness", &Material::film_nanometers, &Lobes::film_nanometers);
  visit("subsurface", &Material::subsurface, &Lobes::subsurface);
  visit("specular_color", &Material::specular_color, &Lobes::specular_color);
  visit("sheen_color", &Material::sheen_color, &Lobes::sheen_color);
  visit("subsurface_distance", &Material::subsurface_distance, &Lobes::subsurface_distance);
  visit("metal_eta", &Material::metal_eta, &Lobes::metal_eta);
  visit("metal_k", &Material::metal_k, &Lobes::metal_k);
}

/// As a byte of `layout::Texture::targets`.
template <class Member>
std::int32_t target_of(Member Lobes::*member) {
  const Lobes lobes{};
  return static_cast<std::int32_t>(reinterpret_cast<const float*>(&(lobes.*member)) - &lobes.roughness) + 1;
}

/// Something unlit is a lamp that is not sampled, and that reflects nothing.
Material as_emitter(const Material& m) {
  Material lamp{.color = {},
                .emission = m.color,
                .opacity = m.opacity,
                .alpha_cutoff = m.alpha_cutoff,
                .unlit = true,
                .color_texture = m.color_texture,
                .ignore_texture_alpha = m.ignore_texture_alpha,
                .emission_texture = m.color_texture};
  if (const auto opacity = m.textures.find("opacity"); opacity != m.textures.end())
    lamp.textures.insert(*opacity);
  return lamp;
}

void adapt_to_voxels(Material& m, bool white) {
  Material::each_texture(m, [](Texture& texture) { texture.bitmap = {}; });
  if (white) m.color = {1, 1, 1};
  if (m.opacity == 0) m = {.color = {1, 1, 1}, .transmission = 1, .ior = 0};
  m.opacity = 1;
  m.alpha_cutoff = 0;
  m.thin = m.emit_both_sides = false;
}

layout::Material::Interior interior_of(const Material& m) {
  const auto absorption = [&](float left) {
    return std::min(-std::log(std::max(left, 1e-9f)) / m.attenuation_distance, 1e30f);
  };
  return {{absorption(m.attenuation_color.x), absorption(m.attenuation_color.y),
           absorption(m.attenuation_color.z)},
          m.scattering};
}

}  // namespace

MaterialTables::MaterialTables(const Scene& scene, std::span<const Bounds> bounds, bool compress_textures)
    : textures(scene), scene_(scene), compress_(compress_textures) {
  write_single(reserve(1), {.color = {1, 1, 1}, .ior = 1});
  write_single(reserve(1), {});
  for (const Material& material : scene.all<Material>()) {
    indices_.push_back(reserve(1));
    write(indices_.back(), material, [](Material& /*as it is*/) {});
  }
  mark_lamp_glass(bounds);
  textures.finish();
}

std::int32_t MaterialTables::add_for_voxels(const std::vector<Id<Material>>& ids, bool white) {
  std::vector<std::uint32_t> key(ids.size());
  std::ranges::transform(ids, key.begin(), &Id<Material>::index);
  const auto [copies, is_new] = voxel_copies_.try_emplace({std::move(key), white}, size());
  if (!is_new) return copies->second;
  std::int32_t index = reserve(ids.size());
  for (const Id<Material> id : ids) write(index++, get(id), [&](Material& m) { adapt_to_voxels(m, white); });
  return copies->second;
}

void MaterialTables::mark_lamp_glass(std::span<const Bounds> bounds) {
  const auto objects = scene_.all<Object>();
  std::vector<Double3> lamps;
  for (const PointLight& light : scene_.all<PointLight>()) lamps.push_back(light.position);
  for (std::size_t i = 0; i < objects.size(); ++i) {
    if (glows[index_of(objects[i].material)].mean_luminance > 0 && !bounds[i].empty())
      lamps.push_back(bounds[i].center());
  }
  std::ranges::sort(lamps, {}, &Double3::x);
  for (std::size_t i = 0; i < objects.size(); ++i) {
    const std::int32_t index = index_of(objects[i].material);
    if (!has(index, layout::material_solid) || has(index, layout::material_around_lamp) || bounds[i].empty())
      continue;
    const Bounds& box = bounds[i];
    if (std::none_of(std::ranges::lower_bound(lamps, box.lower.x, {}, &Double3::x),
                     std::ranges::upper_bound(lamps, box.upper.x, {}, &Double3::x),
                     [&](Double3 p) { return max_component(max(box.lower - p, p - box.upper)) <= 0; }))
      continue;
    const layout::Material::Layer layers = materials[index].layer;
    materials[index].base.bits |= layout::material_around_lamp;
    for (int k = 0; k < layers.count; ++k)
      materials[layers.first + k].base.bits |= layout::material_around_lamp;
  }
}

std::span<const layout::Material> MaterialTables::layers_of(std::int32_t material) const {
  const layout::Material::Layer& layer = materials[material].layer;
  return std::span(materials).subspan(layer.first, layer.count);
}

std::int32_t MaterialTables::reserve(std::size_t count) {
  const std::int32_t first = size();
  if (first + count > layout::triangle_material)
    fail("a scene may hold at most {} materials", +layout::triangle_material);
  materials.resize(first + count);
  glows.resize(first + count);
  return first;
}

void MaterialTables::write(std::int32_t index, Material material,
                           const std::function<void(Material&)>& adapt) {
  if (!material.layers.empty()) material = {.layers = material.layers};
  adapt(material);
  std::vector<Layer>& layers = material.layers;
  if (layers.empty()) return write_single(index, material.unlit ? as_emitter(material) : material);
  if (layers.size() == 1) return write(index, get(layers[0].material), adapt);

  const std::int32_t first = reserve(layers.size());
  layout::Material blend = materials[0];
  blend.base.bits = layout::material_blend;
  blend.layer = {.first = first, .count = static_cast<std::int32_t>(layers.size())};
  double weights = 0, present = 0, light = 0;
  for (std::int32_t i = first; const Layer& layer : layers) {
    write(i, get(layer.material), adapt);
    layout::Material& record = materials[i];
    record.layer.weight = layer.weight;
    record.layer.texture = textures.add(layer.weight_texture, {.compressed = compress_});
    blend.base.bits |= record.base.bits | flag(record.layer.texture != 0, layout::material_textured) |
                       flag(layer.weight_texture.second_uvs, layout::material_second_uvs);
    // A path may leave by another layer than it came in by, so all share one inside.
    if (blend.optics.medium == 0) blend.optics.medium = record.optics.medium;
    if (record.optics.medium != 0) record.optics.medium = blend.optics.medium;
    const double weight = std::max(layer.weight, 1e-20f), there = weight * record.cover.opacity;
    weights += weight;
    present += there;
    light += there * glows[i++].mean_luminance;
  }
  blend.cover.opacity = static_cast<float>(present / weights);
  materials[index] = blend;
  glows[index] = {light > 0 ? light / present : 0};
}

void MaterialTables::write_single(std::int32_t index, const Material& m) {
  const Id<Bitmap> glow = m.emission_texture.bitmap;
  const double light = luminance(m.emission) * (glow ? textures.mean_luminance(glow) : 1);
  if (!m.unlit) glows[index] = {light, m.emission_texture};

  const bool reflects = m.metallic + m.specular + m.transmission + m.coat + m.sheen + m.diffuse_roughness > 0;
  const bool solid = m.transmission > 0 && !m.thin;
  layout::Material& record = materials[index];
  record = {.base = {to_layout(m.color), flag(reflects || m.subsurface > 0, layout::material_layered) |
                                             flag(reflects, layout::material_reflects) |
                                             flag(m.thin, layout::material_thin) |
                                             flag(light > 0, layout::material_emits) |
                                             flag(m.emit_both_sides, layout::material_emits_behind) |
                                             flag(m.unlit, layout::material_unlit) |
                                             flag(m.anisotropy > 0, layout::material_oriented) |
                                             flag(m.transmission > 0, layout::material_transmits) |
                                             flag(solid, layout::material_solid) |
                                             flag(m.subsurface > 0 && !m.thin, layout::material_subsurface)},
            .emission = {to_layout(m.emission), 0},
            .optics = {m.ior, m.abbe ? (m.ior - 1) / *m.abbe : 0,
                       flag(solid, m.priority << layout::medium_priority_shift | index)},
            .cover = {m.opacity, m.alpha_cutoff},
            .interior = interior_of(m),
            .collision = {to_layout(m.scattering_color), m.scattering_anisotropy},
            .layer = {.weight = 1, .first = index, .count = 1}};
  each_lobe_parameter([&]<class Value>(const char* /*name*/, Value Material::*from, auto to) {
    if constexpr (std::is_same_v<Value, Color>) {
      record.lobes.*to = to_layout(m.*from);
    } else {
      record.lobes.*to = m.*from;
    }
  });
  write_textures(record, m);
}

void MaterialTables::write_textures(layout::Material& record, const Material& m) {
  const bool alpha =
      m.color_texture.bitmap && !m.ignore_texture_alpha && textures.has_alpha(m.color_texture.bitmap);
  const TexelFormat numbers{.compressed = compress_}, colors{.srgb = true, .compressed = compress_},
      paint{.srgb = true, .cutout = alpha, .compressed = compress_};
  const auto named = [&](const char* name) {
    const auto found = m.textures.find(name);
    return found != m.textures.end() ? found->second : Texture{};
  };
  const std::int32_t first = textures.size();
  record.maps = {textures.add(m.color_texture, paint),
                 textures.add(m.emission_texture, m.unlit ? paint : colors), textures.size()};
  textures.add(m.roughness_metallic_texture, numbers,
               target_of(&Lobes::roughness) << 8 | target_of(&Lobes::metallic) << 16);
  each_lobe_parameter([&]<class Value>(const char* name, Value Material::* /*from*/, auto to) {
    const Texture texture = named(name);
    if (std::is_same_v<Value, Color>) {
      textures.add(texture, colors, target_of(to) * 0x010101 + 0x020100);
    } else {
      textures.add(texture, numbers, target_of(to) << 8 * static_cast<int>(texture.channel));
    }
  });
  record.cover.first_texture = record.maps.end_for_lobes = textures.size();

  Texture color_alpha = m.color_texture;
  color_alpha.channel = Channel::alpha;
  if (alpha) textures.add(color_alpha, paint);
  textures.add(named("opacity"), numbers);
  record.cover.end_texture = textures.size();

  // Two colours a block are too few for directions, so these are compressed only when asked by name.
  const auto direction = [&](Texture texture, float scale) {
    texture.high = scale;
    return textures.add(texture, {});
  };
  record.directions = {direction(m.normal_texture, m.normal_scale),
                       direction(m.coat_normal_texture, m.coat_normal_scale),
                       direction(m.anisotropy_direction_texture, 1)};

  bool second_uvs = false;
  Material::each_texture(m, [&](const Texture& texture) { second_uvs = second_uvs || texture.second_uvs; });
  record.base.bits |=
      flag(textures.size() > first, layout::material_textured) |
      flag(textures.size() > record.cover.end_texture, layout::material_oriented) |
      flag(second_uvs, layout::material_second_uvs) |
      flag(m.ignore_texture_alpha, layout::material_ignores_alpha) |
      flag(record.cover.end_texture > record.cover.first_texture || m.opacity < 1 || m.alpha_cutoff > 1,
           layout::material_cutout);
}

}  // namespace voxlume::render
