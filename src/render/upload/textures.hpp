#pragma once

#include <map>
#include <optional>
#include <vector>

#include <voxlume/scene.hpp>

#include "base/memory.hpp"
#include "layout/material.hpp"
#include "render/upload/texels.hpp"

namespace voxlume::render {

/// A scene's textures with their mip levels. Textures that keep a bitmap in the same way share its texels.
class TextureTables {
 public:
  /// The scene must outlive the calls up to `finish`.
  explicit TextureTables(const Scene& scene);

  /// Returns its index, which is 0 if it has no bitmap. See `layout::Texture` for `targets`.
  std::int32_t add(const Texture& texture, TexelFormat format, std::int32_t targets = 0);

  /// Makes the texels.
  void finish();

  /// Many materials may share a bitmap, so what takes a pass over its pixels is found once, when needed.
  bool has_alpha(Id<Bitmap> id);
  float mean_luminance(Id<Bitmap> id);

  [[nodiscard]] std::int32_t size() const { return static_cast<std::int32_t>(textures.size()); }

  std::vector<layout::Texture> textures;
  std::vector<layout::TextureLevel> levels;
  Table<std::int32_t> texels;

 private:
  struct Chain {
    Id<Bitmap> bitmap;
    TexelFormat format;
    bool alpha;  ///< Its blocks are BC3.
    std::int32_t first_level, last_level;
  };
  struct Facts {
    std::optional<bool> has_alpha;
    std::optional<float> mean_luminance;
  };

  const Chain& chain_of(Id<Bitmap> id, TexelFormat format);

  const Scene& scene_;
  std::vector<Facts> facts_;
  std::vector<Chain> chains_;
  std::map<std::pair<std::uint32_t, TexelFormat>, std::size_t> chain_indices_;
  std::size_t word_count_ = 1;
};

}  // namespace voxlume::render
