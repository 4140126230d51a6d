#include "io/gltf/textures.hpp"

#include "io/linked_files.hpp"

namespace voxlume::io::gltf {
namespace {

constexpr std::size_t gl_nearest = 9728, gl_clamp_to_edge = 33071, gl_mirrored_repeat = 33648;

Wrap wrap_of(const Value& mode) {
  if (mode.whole(0) == gl_clamp_to_edge) return Wrap::clamp;
  return mode.whole(0) == gl_mirrored_repeat ? Wrap::mirror : Wrap::repeat;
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
  // WebP, KTX2 and the like each have an extension. Trying the image is what reports it.
  for (const std::string& name : texture["extensions"].keys()) {
    if (Value other = texture.extension(name)["source"]) return other;
  }
  return {};
}

const Bitmap& Textures::bitmap(const Value& info) const {
  static const Bitmap none;
  const Value index = source(info);
  if (!index) return none;
  const Entry& image = images_.at(index.whole());
  return image.id ? scene_.get(image.id) : image.bitmap;
}

Texture Textures::texture(const Value& info) {
  if (bitmap(info).pixels.empty()) return {};
  Entry& image = images_.at(source(info).whole());
  if (!image.id) image.id = scene_.add(std::move(image.bitmap));
  Texture result = mapping(info);
  result.bitmap = image.id;
  return result;
}

Texture Textures::mapping(const Value& info) const {
  const Value index = info["index"].item_of(document_["textures"])["sampler"];
  const Value sampler = index ? index.item_of(document_["samplers"]) : Value{};
  const Value transform = info.extension("KHR_texture_transform");
  const auto [scale_u, scale_v] = transform["scale"].numbers<2>({1, 1});
  const auto [offset_u, offset_v] = transform["offset"].numbers<2>({0, 0});
  const double angle = transform["rotation"].number(0), sine = std::sin(angle), cosine = std::cos(angle);
  const auto pair = [](double u, double v) { return Float2{static_cast<float>(u), static_cast<float>(v)}; };
  // The turn is anticlockwise on the image, whose v runs downward.
  return {.wrap_u = wrap_of(sampler["wrapS"]),
          .wrap_v = wrap_of(sampler["wrapT"]),
          .nearest = sampler["magFilter"].whole(0) == gl_nearest,
          .u_axis = pair(scale_u * cosine, -scale_u * sine),
          .v_axis = pair(scale_v * sine, scale_v * cosine),
          .offset = pair(offset_u, offset_v)};
}

std::size_t uv_set_of(const Value& info) {
  return info.extension("KHR_texture_transform")["texCoord"].whole(info["texCoord"].whole(0));
}

}  // namespace voxlume::io::gltf
