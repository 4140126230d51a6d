#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <span>
#include <vector>

#include <voxlume/scene.hpp>

#include "io/obj/mtl.hpp"

namespace voxlume::io::obj {

/// The images of some MTL materials.
class Textures {
 public:
  /// Decodes each file once, in parallel, and warns of each that fails.
  Textures(std::span<const MtlMaterial* const> sources, Scene& scene);

  /// Gives `material` the textures of `source`.
  void apply(const MtlMaterial& source, Material& material);

 private:
  struct Picture {
    Bitmap bitmap{};  ///< Moves to the scene when it is first used.
    Id<Bitmap> id{}, as_normals{};
  };

  /// Null if the map is not given or failed.
  Picture* find(const MtlMaterial& source, const std::string& key);
  [[nodiscard]] const Bitmap& bitmap(const Picture& picture) const {
    return picture.id ? scene_.get(picture.id) : picture.bitmap;
  }
  Id<Bitmap> add(Picture& picture);
  /// Has no bitmap if the map is not given or failed.
  Texture texture(const MtlMaterial& source, const std::string& key);
  void apply_mask(const MtlMaterial& source, Material& material);
  void apply_gloss(const MtlMaterial& source, Material& material);
  void apply_relief(const MtlMaterial& source, Material& material);

  Scene& scene_;
  std::vector<Picture> pictures_;
  std::map<const TextureMap*, std::size_t> index_of_;
};

}  // namespace voxlume::io::obj
