#include "io/obj/textures.hpp"

#include <algorithm>

#include "base/file.hpp"
#include "io/linked_files.hpp"

namespace voxlume::io::obj {
namespace {

/// A mask is the image's alpha if it has any, as when `map_d` repeats `map_Kd`, and else its grey level.
Bitmap with_mask(const Bitmap& color, const Bitmap& mask) {
  const bool has_alpha =
      &color == &mask || std::ranges::any_of(mask.pixels, [](Rgba8 texel) { return texel.a != 255; });
  return combine_bitmaps(color, mask, [&](Rgba8 texel, Rgba8 cover) {
    texel.a = has_alpha ? cover.a : static_cast<std::uint8_t>((cover.r + cover.g + cover.b) / 3);
    return texel;
  });
}

}  // namespace

Textures::Textures(std::span<const MtlMaterial* const> sources, Scene& scene) : scene_(scene) {
  std::map<std::filesystem::path, std::size_t> known;
  std::vector<std::filesystem::path> paths;
  std::vector<std::string> names;
  for (const MtlMaterial* source : sources) {
    for (const auto* optional : {&source->diffuse_map, &source->emission_map, &source->dissolve_map}) {
      if (!*optional) continue;
      const TextureMap& map = **optional;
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
  bitmaps_ = load_textures(names, read, scene.warnings);
}

Bitmap* Textures::find(const std::optional<TextureMap>& map) {
  if (!map) return nullptr;
  Bitmap& bitmap = bitmaps_[index_of_.at(&*map)];
  return bitmap.width > 0 ? &bitmap : nullptr;
}

Texture Textures::texture(const TextureMap& map, Bitmap* color, Bitmap* mask) {
  // An image that has moved to the scene keeps its size here, and its pixels there.
  const auto pixels = [&](Bitmap* bitmap) -> const Bitmap& {
    static const Bitmap none;
    if (bitmap == nullptr) return none;
    return bitmap->pixels.empty() ? scene_.get(added_.at({bitmap, nullptr})) : *bitmap;
  };
  Id<Bitmap>& id = added_[{color, mask}];
  if (!id) id = scene_.add(mask != nullptr ? with_mask(pixels(color), pixels(mask)) : std::move(*color));
  Texture result = map.mapping;
  result.bitmap = id;
  return result;
}

void Textures::apply(const MtlMaterial& source, Material& material) {
  Bitmap *color = find(source.diffuse_map), *mask = find(source.dissolve_map),
         *glow = find(source.emission_map);
  if (color != nullptr || mask != nullptr) {
    material.color_texture =
        texture(color != nullptr ? *source.diffuse_map : *source.dissolve_map, color, mask);
  }
  if (glow != nullptr) material.emission_texture = texture(*source.emission_map, glow, nullptr);
  // A glow map is mostly black, so the whole model would glow without it.
  if (source.emission_map && glow == nullptr) material.emission = {};
}

}  // namespace voxlume::io::obj
