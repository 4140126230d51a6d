#include "io/gltf/textures.hpp"

#include <algorithm>

#include "io/linked_files.hpp"
#include "io/texture_axes.hpp"

namespace voxlume::io::gltf {
namespace {

constexpr std::size_t gl_nearest = 9728, gl_clamp_to_edge = 33071, gl_mirrored_repeat = 33648;

Wrap wrap_of(const Value& mode) {
  if (mode.whole(0) == gl_clamp_to_edge) return Wrap::clamp;
  return mode.whole(0) == gl_mirrored_repeat ? Wrap::mirror : Wrap::repeat;
}

Float2 pair_of(const Value& value, double fallback) {
  const auto [u, v] = value.numbers<2>({fallback, fallback});
  return {static_cast<float>(std::clamp(u, -1e9, 1e9)), static_cast<float>(std::clamp(v, -1e9, 1e9))};
}

}  // namespace

Textures::Textures(Document& document, std::span<const Value> infos, Scene& scene)
    : document_(document), scene_(scene) {
  std::vector<std::size_t> used;
  std::vector<std::string> names;
  const Value images = document["images"];
  for (const Value& info : infos) {
    const Value index = source(info);
    if (!index || !images_.try_emplace(index.index_in(images)).second) continue;
    const Value image = index.item_of(images);
    const std::string_view uri = image["uri"].text();
    used.push_back(index.whole());
    names.emplace_back(uri.empty() || uri.starts_with("data:") ? image.place() : uri);
  }
  const auto read = [&](std::size_t i) {
    const Value image = images.at(used[i]);
    return image["bufferView"] ? std::string(document.view(image["bufferView"]))
                               : document.fetch(image["uri"].text());
  };
  std::vector<Bitmap> bitmaps = load_textures(names, read, scene.warnings);
  for (std::size_t i = 0; i < used.size(); ++i) images_[used[i]].bitmap = std::move(bitmaps[i]);
}

Value Textures::source(const Value& info) const {
  if (!info) return {};
  const Value texture = info["index"].item_of(document_["textures"]);
  if (texture["source"]) return texture["source"];
  // WebP, KTX2 and the like each have an extension. Decoding the image tells whether it can be read.
  for (const std::string& name : texture["extensions"].keys()) {
    if (Value other = texture.extension(name)["source"]) return other;
  }
  return {};
}

Texture Textures::texture(const Value& info) {
  const Value image_index = source(info);
  if (!image_index) return {};
  Entry& image = images_.at(image_index.whole());
  if (!image.id && !image.bitmap.pixels.empty()) image.id = scene_.add(std::move(image.bitmap));

  const Value index = info["index"].item_of(document_["textures"])["sampler"];
  const Value sampler = index ? index.item_of(document_["samplers"]) : Value{};
  const Value transform = info.extension("KHR_texture_transform");
  Texture texture{.bitmap = image.id,
                  .wrap_u = wrap_of(sampler["wrapS"]),
                  .wrap_v = wrap_of(sampler["wrapT"]),
                  .nearest = sampler["magFilter"].whole(0) == gl_nearest,
                  .offset = pair_of(transform["offset"], 0)};
  set_axes(texture, pair_of(transform["scale"], 1), transform["rotation"].number(0));
  return texture;
}

std::size_t uv_set_of(const Value& info) {
  return info.extension("KHR_texture_transform")["texCoord"].whole(info["texCoord"].whole(0));
}

}  // namespace voxlume::io::gltf
