#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include <voxlume/scene.hpp>

#include "io/obj/mtl.hpp"

namespace voxlume::io::obj {

/// The images of some MTL materials.
class Textures {
 public:
  /// Decodes each file once, in parallel, and warns of each that fails.
  Textures(std::span<const MtlMaterial* const> sources, Scene& scene);

  /// Gives `material` the textures of `source`, with its `map_d` as the alpha of its colour.
  void apply(const MtlMaterial& source, Material& material);

 private:
  /// Null if the map is not given or failed.
  Bitmap* find(const std::optional<TextureMap>& map);
  Texture texture(const TextureMap& map, Bitmap* color, Bitmap* mask);

  Scene& scene_;
  std::vector<Bitmap> bitmaps_;
  std::map<const TextureMap*, std::size_t> index_of_;
  std::map<std::pair<Bitmap*, Bitmap*>, Id<Bitmap>> added_;
};

}  // namespace voxlume::io::obj
