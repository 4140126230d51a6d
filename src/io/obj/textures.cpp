#include "io/obj/textures.hpp"

#include <algorithm>
#include <utility>

#include "base/file.hpp"
#include "io/linked_files.hpp"
#include "io/obj/relief.hpp"

namespace voxlume::io::obj {

Textures::Textures(std::span<const MtlMaterial* const> sources, Scene& scene) : scene_(scene) {
  std::map<std::filesystem::path, std::size_t> known;
  std::vector<std::filesystem::path> paths;
  std::vector<std::string> names;
  for (const MtlMaterial* source : sources) {
    for (const auto& [key, map] : source->maps) {
      const auto [entry, is_new] = known.try_emplace(find_linked_file(map.folder, map.name), paths.size());
      index_of_[&map] = entry->second;
      if (!is_new) continue;
      paths.push_back(entry->first);
      names.push_back(map.name);
    }
  }
  const auto read = [&](std::size_t i) {
    std::string bytes = read_file(paths[i]);
    scene.sources.push_back(paths[i]);
    return bytes;
  };
  for (Bitmap& loaded : load_textures(names, read, scene.warnings)) pictures_.push_back({std::move(loaded)});
}

Textures::Picture* Textures::find(const MtlMaterial& source, const std::string& key) {
  if (!source.maps.contains(key)) return nullptr;
  Picture& picture = pictures_[index_of_.at(&source.maps.at(key))];
  return bitmap(picture).pixels.empty() ? nullptr : &picture;
}

Id<Bitmap> Textures::add(Picture& picture) {
  if (!picture.id) picture.id = scene_.add(std::move(picture.bitmap));
  return picture.id;
}

Texture Textures::texture(const MtlMaterial& source, const std::string& key) {
  Picture* picture = find(source, key);
  if (picture == nullptr) return {};
  Texture result = source.maps.at(key).mapping;
  result.bitmap = add(*picture);
  return result;
}

/// A mask is the image's alpha if it has any, as when `map_d` repeats `map_Kd`, and else its grey level.
void Textures::apply_mask(const MtlMaterial& source, Material& material) {
  const Picture* picture = find(source, "d");
  if (picture == nullptr || picture == find(source, "kd")) return;
  Texture& mask = material.textures["opacity"] = texture(source, "d");
  if (std::ranges::any_of(bitmap(*picture).pixels, [](Rgba8 texel) { return texel.a != 255; }))
    mask.channel = Channel::alpha;
  material.ignore_texture_alpha = true;
}

void Textures::apply_gloss(const MtlMaterial& source, Material& material) {
  if (material.specular == 0 || material.transmission > 0) return;
  if (find(source, "ks") != nullptr) material.textures["specular"] = texture(source, "ks");
  if (find(source, "ns") == nullptr || source.gives("pr")) return;
  // The map multiplies the exponent, so black is fully rough.
  Texture& gloss = material.textures["roughness"] = texture(source, "ns");
  gloss.low = 1;
  gloss.high = std::exchange(material.roughness, 1);
}

void Textures::apply_relief(const MtlMaterial& source, Material& material) {
  const std::string key = find(source, "norm") != nullptr ? "norm" : "bump";
  Picture* picture = find(source, key);
  if (picture == nullptr) return;
  // Exporters put either kind under either name.
  if (!picture->as_normals) {
    picture->as_normals =
        is_normal_map(bitmap(*picture)) ? add(*picture) : scene_.add(normals_of_heights(bitmap(*picture)));
  }
  material.normal_texture = source.maps.at(key).mapping;
  material.normal_texture.bitmap = picture->as_normals;
  material.normal_scale = source.maps.at(key).bump_scale;
}

void Textures::apply(const MtlMaterial& source, Material& material) {
  material.color_texture = texture(source, "kd");
  material.emission_texture = texture(source, "ke");
  // A glow map is mostly black, so the whole model would glow without it.
  if (source.maps.contains("ke") && !material.emission_texture.bitmap) material.emission = {};
  apply_mask(source, material);
  apply_gloss(source, material);
  apply_relief(source, material);
  for (const PbrKey& key : pbr_keys) {
    if (find(source, key.keyword) == nullptr) continue;
    material.textures[key.parameter] = texture(source, key.keyword);
    if (!source.pbr.contains(key.keyword) || material.*key.member == 0) material.*key.member = key.unit;
  }
}

}  // namespace voxlume::io::obj
