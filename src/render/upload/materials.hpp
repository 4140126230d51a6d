#pragma once

#include <optional>
#include <vector>

#include <voxlume/scene.hpp>

#include "base/memory.hpp"
#include "layout/scene.hpp"

namespace voxlume::render {

/// A scene's materials and textures. Material 0 is the ground's, and each grid adds copies of its own.
class MaterialTables {
 public:
  explicit MaterialTables(const Scene& scene);

  [[nodiscard]] static std::int32_t index_of(Id<Material> id) {
    return id ? static_cast<std::int32_t>(id.index) + 2 : 1;
  }

  /// Adds a copy for voxels, which have neither textures nor cut-outs, and returns its index.
  std::int32_t add_for_voxels(Id<Material> id);

  [[nodiscard]] bool has(std::int32_t material, std::int32_t bits) const {
    return (materials[material].base.bits & bits) != 0;
  }
  [[nodiscard]] bool is_opaque(std::int32_t material) const {
    return materials[material].lobes.transmission == 0;
  }

  std::vector<layout::Material> materials;
  std::vector<double> brightness;  ///< Of each material: the mean luminance that it emits.
  std::vector<layout::Texture> textures;
  Table<std::int32_t> texels;

 private:
  /// Many materials may share a bitmap, so what takes a pass over its pixels is found once, when needed.
  struct BitmapFacts {
    std::int32_t first_texel = 0;
    std::optional<bool> has_alpha{};
    std::optional<float> mean_luminance{};
  };

  void add(const Scene& scene, const Material& material);
  void add_texture(const Scene& scene, const Texture& texture);

  std::vector<BitmapFacts> bitmaps_;
};

}  // namespace voxlume::render
