#include "render/upload/materials.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "base/fail.hpp"
#include "layout/realtime.hpp"
#include "render/convert.hpp"
#include "scene/seen_scene.hpp"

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
std::int32_t target_of(Member Lobes::* member) {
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

/// Only what matters to the light that it gives.
Material emitter_of(const Material& m) {
  if (!m.layers.empty()) return {.layers = m.layers};
  if (m.unlit) return as_emitter(m);
  if (m.emission == Color{}) return {};
  return {.emission = m.emission,
          .emit_both_sides = m.emit_both_sides,
          .opacity = m.opacity,
          .alpha_cutoff = m.alpha_cutoff,
          .emission_texture = m.emission_texture};
}

bool uses_any(const Material& m, std::span<const std::uint32_t> bitmaps) {
  bool uses = false;
  Material::each_texture(m, [&](const Texture& texture) {
    uses = uses || std::ranges::binary_search(bitmaps, texture.bitmap.index);
  });
  return uses;
}

bool has_alpha(const Material& m, TextureTables& textures) {
  return m.color_texture.bitmap && !m.ignore_texture_alpha && textures.has_alpha(m.color_texture.bitmap);
}

/// What is there without being seen: rays go through it unbent.
Material void_solid() { return {.color = {1, 1, 1}, .transmission = 1, .ior = 0}; }

/// Among voxels, a hole is a layer of void so slight that it is chosen only where the others are cut out.
constexpr float hole_share = 3e-5f;

void adapt_to_voxels(Material& m, bool white, TextureTables& textures) {
  if (white) m.color = {1, 1, 1};
  if (m.opacity == 0) m = void_solid();
  m.thin = m.emit_both_sides = false;
  const auto opacity = m.textures.find("opacity");
  if (m.alpha_cutoff > 0 && m.transmission == 0 &&
      (has_alpha(m, textures) || (opacity != m.textures.end() && opacity->second.bitmap)))
    return;
  m.ignore_texture_alpha = true;
  m.textures.erase("opacity");
  m.opacity = 1;
  m.alpha_cutoff = 0;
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

MaterialTables::MaterialTables(const Scene& scene, bool compress_textures)
    : scene_(&scene), compress_(compress_textures) {
  textures.begin(scene, {});
  materials.reserve(2 + scene.all<Material>().size());
  write_single(reserve(1), {.color = {1, 1, 1}, .ior = 1});
  write_single(reserve(1), {});
  add_new_materials();
  textures.finish();
}

void MaterialTables::add_new_materials() {
  const auto all = scene_->all<Material>();
  known_.resize(all.size());
  for (auto i = static_cast<std::uint32_t>(indices_.size()); i < all.size(); ++i) {
    indices_.push_back(reserve(1));
    sources_.back().material = i;
    known_[i].emitter = emitter_of(all[i]);
    write(indices_.back());
  }
}

MaterialTables::Rewritten MaterialTables::update(const Scene& scene, const SceneChanges& changes) {
  scene_ = &scene;
  const std::vector<std::uint32_t>& bitmaps = changes.of<Bitmap>();
  textures.begin(scene, bitmaps);
  std::vector<std::uint32_t> changed = users_of(bitmaps);
  merge(changed, changes.of<Material>());
  std::map<std::int32_t, bool> stale;  // Records, and whether they emit otherwise.
  for (const std::uint32_t i : changed) {
    if (i >= known_.size()) break;
    const Material before = std::exchange(known_[i].emitter, emitter_of(scene.all<Material>()[i]));
    for (const std::int32_t reader : known_[i].readers)
      stale[reader] |= before != known_[i].emitter || uses_any(before, bitmaps);
  }
  add_new_materials();
  Rewritten rewritten;
  for (const auto& [index, emits_otherwise] : stale) rewrite(index, emits_otherwise, rewritten);
  textures.finish();
  return rewritten;
}

std::vector<std::uint32_t> MaterialTables::users_of(std::span<const std::uint32_t> bitmaps) const {
  std::vector<std::uint32_t> users;
  for (std::uint32_t i = 0; i < known_.size() && !bitmaps.empty(); ++i) {
    if (uses_any(scene_->all<Material>()[i], bitmaps)) users.push_back(i);
  }
  return users;
}

void MaterialTables::rewrite(std::int32_t index, bool emits_otherwise, Rewritten& rewritten) {
  const auto style = [&] {
    constexpr std::int32_t matter = layout::material_cutout | layout::material_textured |
                                    layout::material_oriented | layout::material_second_uvs |
                                    layout::material_ignores_alpha | layout::material_solid |
                                    layout::material_transmits | layout::material_emits;
    return std::tuple{materials[index].base.bits & matter, materials[index].cover.opacity == 0,
                      glows[index].mean_luminance > 0};
  };
  const auto before = style();
  write(index);
  set_around_lamp(index, sources_[index].around_lamp);
  set_densest(index, sources_[index].densest);
  const std::int32_t either = std::get<0>(before) | materials[index].base.bits;
  if (emits_otherwise && (either & layout::material_emits) != 0) {
    rewritten.emitting.insert(index);
    rewritten.unlit_voxels |= (either & layout::material_unlit) != 0 && sources_[index].use != Use::as_it_is;
  }
  if ((either & layout::material_transmits) != 0) rewritten.glass.push_back(index);
  if (style() == before) return;
  if (sources_[index].use == Use::as_it_is) {
    rewritten.restyled.push_back(sources_[index].material);
  } else {
    rewritten.restyles_voxels = true;
  }
}

std::int32_t MaterialTables::add_for_voxels(const std::vector<Id<Material>>& ids, bool white) {
  std::vector<std::uint32_t> key(ids.size());
  std::ranges::transform(ids, key.begin(), &Id<Material>::index);
  const auto [copies, is_new] = voxel_copies_.try_emplace({std::move(key), white}, size());
  if (!is_new) return copies->second;
  for (std::int32_t index = reserve(ids.size()); const Id<Material> id : ids) {
    sources_[index] = {id.index, white ? Use::for_colors : Use::for_blocks};
    write(index++);
  }
  textures.finish();
  return copies->second;
}

void MaterialTables::set_around_lamp(std::int32_t material, bool around) {
  sources_[material].around_lamp = around;
  const auto mark = [&](std::int32_t i) {
    if (has(i, layout::material_around_lamp) != around)
      materials.edit(i).base.bits ^= layout::material_around_lamp;
  };
  mark(material);
  for (int i = 0; i < materials[material].layer.count; ++i) mark(materials[material].layer.first + i);
}

void MaterialTables::set_densest(std::int32_t material, float densest) {
  sources_[material].densest = densest;
  const layout::Material::Layer layers = materials[material].layer;
  for (std::int32_t i = layers.first; i < layers.first + layers.count; ++i) {
    if (!has(i, layout::material_unlit) && materials[i].emission.densest != densest)
      materials.edit(i).emission.densest = densest;
  }
}

std::span<const layout::Material> MaterialTables::layers_of(std::int32_t material) const {
  const layout::Material::Layer& layer = materials[material].layer;
  return materials.span().subspan(layer.first, layer.count);
}

std::int32_t MaterialTables::reserve(std::size_t count) {
  const std::int32_t first = size();
  if (first + count > layout::triangle_material)
    fail("a scene may hold at most {} materials", +layout::triangle_material);
  materials.append(count);
  sources_.resize(first + count);
  glows.resize(first + count);
  return first;
}

/// As the record `reader` takes it. One that was removed is read as the default.
Material MaterialTables::read(std::uint32_t material, std::int32_t reader) {
  Material m;
  if (material != Id<Material>::none) {
    known_[material].readers.insert(reader);
    m = scene_->all<Material>()[material];
  }
  if (!m.layers.empty()) m = {.layers = m.layers};
  if (sources_[reader].use != Use::as_it_is)
    adapt_to_voxels(m, sources_[reader].use == Use::for_colors, textures);
  return m.unlit ? as_emitter(m) : m;
}

void MaterialTables::tally(std::int32_t index, int sign) {
  const Lobes& lobes = materials[index].lobes;
  if (has(index, layout::material_layered)) layered_count_ += sign;
  if (lobes.metallic > 0.5f && lobes.roughness < layout::mirror_roughness) mirror_count_ += sign;
  if (has(index, layout::material_cutout) && materials[index].cover.alpha_cutoff == 0) veil_count_ += sign;
}

void MaterialTables::write(std::int32_t index) {
  const Material material = read(sources_[index].material, index);
  std::vector<ReadLayer> layers;
  if (material.layers.empty()) layers.push_back({material});
  for (const Layer& layer : material.layers)
    layers.push_back({read(layer.material.index, index), layer.weight, layer.weight_texture});
  float cut_weight = 0;
  for (const ReadLayer& layer : layers) cut_weight += layer.material.alpha_cutoff > 0 ? layer.weight : 0;
  if (sources_[index].use != Use::as_it_is && cut_weight > 0)
    layers.push_back({void_solid(), hole_share * cut_weight});
  if (layers.size() > 1) return write_blend(index, layers);
  write_single(index, layers[0].material);
}

void MaterialTables::write_blend(std::int32_t index, std::span<const ReadLayer> layers) {
  if (sources_[index].layers.size < layers.size()) {
    const accel::Room room{static_cast<std::size_t>(reserve(layers.size())), layers.size()};
    sources_[index].layers = room;
  }
  const auto first = static_cast<std::int32_t>(sources_[index].layers.first);
  layout::Material blend = materials[0];
  blend.base.bits = layout::material_blend;
  blend.layer = {.first = first, .count = static_cast<std::int32_t>(layers.size())};
  double weights = 0, present = 0, light = 0;
  for (std::int32_t i = first; const ReadLayer& layer : layers) {
    sources_[i].use = sources_[index].use;
    write_single(i, layer.material);
    textures.write_into(sources_[i].weight, layer.weight_texture.bitmap ? 1 : 0,
                        sources_[i].use != Use::as_it_is);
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
  tally(index, -1);
  materials.edit(index) = blend;
  tally(index, 1);
  glows[index] = {light > 0 ? light / present : 0};
}

void MaterialTables::write_single(std::int32_t index, const Material& m) {
  const Id<Bitmap> glow = m.emission_texture.bitmap;
  const double light = luminance(m.emission) * (glow ? textures.mean_luminance(glow) : 1);
  glows[index] = m.unlit ? Glow{} : Glow{light, m.emission_texture};
  if (glow && sources_[index].use != Use::as_it_is)
    glows[index].faces = luminance_on_faces(scene_->get(glow), m.emission_texture);

  const bool reflects = m.metallic + m.specular + m.transmission + m.coat + m.sheen + m.diffuse_roughness > 0;
  const bool solid = m.transmission > 0 && !m.thin;
  tally(index, -1);
  layout::Material& record = materials.edit(index);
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
  each_lobe_parameter([&]<class Value>(const char* /*name*/, Value Material::* from, auto to) {
    if constexpr (std::is_same_v<Value, Color>) {
      record.lobes.*to = to_layout(m.*from);
    } else {
      record.lobes.*to = m.*from;
    }
  });
  write_textures(record, m, sources_[index].textures, sources_[index].use != Use::as_it_is);
  tally(index, 1);
}

void MaterialTables::write_textures(layout::Material& record, const Material& m, accel::Room& room,
                                    bool on_voxels) {
  const bool alpha = has_alpha(m, textures);
  const TexelFormat numbers{.compressed = compress_}, colors{.srgb = true, .compressed = compress_},
      paint{.srgb = true, .cutout = alpha, .compressed = compress_};
  const auto named = [&](const char* name) {
    const auto found = m.textures.find(name);
    return found != m.textures.end() ? found->second : Texture{};
  };
  std::size_t count = alpha ? 1 : 0;
  Material::each_texture(m, [&](const Texture& texture) { count += texture.bitmap ? 1 : 0; });
  textures.write_into(room, count, on_voxels);
  const std::int32_t first = textures.next();
  record.maps = {textures.add(m.color_texture, paint),
                 textures.add(m.emission_texture, m.unlit ? paint : colors), textures.next()};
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
  record.cover.first_texture = record.maps.end_for_lobes = textures.next();

  Texture color_alpha = m.color_texture;
  color_alpha.channel = Channel::alpha;
  if (alpha) textures.add(color_alpha, paint);
  textures.add(named("opacity"), numbers);
  record.cover.end_texture = textures.next();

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
      flag(textures.next() > first, layout::material_textured) |
      flag(textures.next() > record.cover.end_texture, layout::material_oriented) |
      flag(second_uvs, layout::material_second_uvs) |
      flag(m.ignore_texture_alpha, layout::material_ignores_alpha) |
      flag(record.cover.end_texture > record.cover.first_texture || m.opacity < 1 || m.alpha_cutoff > 1,
           layout::material_cutout);
}

}  // namespace voxlume::render
