#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include <voxlume/scene.hpp>

#include "accel/pool.hpp"
#include "layout/material.hpp"
#include "render/upload/texels.hpp"

namespace voxlume::render {

/// The mean luminance of a texture over a triangle with these coordinates, from about one sample for each
/// texel.
double luminance_on(const Bitmap& bitmap, const Texture& texture, const std::array<Float2, 3>& uvs,
                    double most_samples);
/// The same over each face of a voxel.
std::array<float, 6> luminance_on_faces(const Bitmap& bitmap, const Texture& texture);

/// A scene's textures with their mip levels. Textures that keep a bitmap in the same way share its texels.
class TextureTables {
 public:
  TextureTables();

  /// Begins a round of changes, in which these bitmaps are new. The scene must outlive the calls up to
  /// `finish`.
  void begin(const Scene& scene, std::span<const std::uint32_t> changed);

  /// The next textures, of which there are at most `count`, go one after another into `room`.
  void write_into(accel::Room& room, std::size_t count, bool on_voxels);
  /// Returns its index, which is 0 if it has no bitmap. See `layout::Texture` for `targets`.
  std::int32_t add(const Texture& texture, TexelFormat format, std::int32_t targets = 0);
  /// The index that the next will have.
  [[nodiscard]] std::int32_t next() const { return next_; }

  /// Makes the texels that are missing.
  void finish();

  /// Many materials may share a bitmap, so what takes a pass over its pixels is found once, when needed.
  bool has_alpha(Id<Bitmap> id);
  float mean_luminance(Id<Bitmap> id);

  accel::Pool<layout::Texture> textures;
  accel::Pool<layout::TextureLevel> levels;
  accel::Pool<std::int32_t> texels;

 private:
  struct Chain {
    bool alpha = false;  ///< Its blocks are BC3.
    std::int32_t last_level = 0;
    accel::Room levels, words;
    bool current = false;  ///< Otherwise it has only its rooms.
  };
  /// Of a bitmap.
  struct Facts {
    std::optional<bool> has_alpha;
    std::optional<float> mean_luminance;
    std::map<TexelFormat, Chain> chains;
  };

  const Chain& chain_of(Id<Bitmap> id, TexelFormat format);

  const Scene* scene_ = nullptr;
  std::vector<Facts> facts_;
  std::vector<std::pair<Id<Bitmap>, TexelFormat>> unwritten_;
  std::int32_t next_ = 0;
  bool on_voxels_ = false;
  std::size_t word_count_ = 1;
};

}  // namespace voxlume::render
