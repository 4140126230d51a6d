#pragma once

#include <cstddef>
#include <map>
#include <span>

#include <voxlume/scene.hpp>

#include "io/gltf/document.hpp"

namespace voxlume::io::gltf {

/// The images that materials use. An "info" is a material's reference to a texture, and may hold nothing.
class Textures {
 public:
  /// Decodes the images of `infos` in parallel, and warns of each that fails.
  Textures(Document& document, std::span<const Value> infos, Scene& scene);

  /// Moves the image to the scene when first asked for. Has no bitmap if there is no such image.
  Texture texture(const Value& info);

 private:
  [[nodiscard]] Value source(const Value& info) const;

  struct Entry {
    Bitmap bitmap{};
    Id<Bitmap> id{};
  };

  const Document& document_;
  Scene& scene_;
  std::map<std::size_t, Entry> images_;
};

/// The n of the TEXCOORD_n that a texture is laid out in.
std::size_t uv_set_of(const Value& info);

}  // namespace voxlume::io::gltf
