#pragma once

#include <functional>
#include <map>
#include <vector>

#include <voxlume/scene.hpp>

#include "layout/scene.hpp"
#include "render/upload/textures.hpp"

namespace voxlume::render {

/// A scene's materials and textures. Material 0 is the ground's and the air's, and grids add copies of their
/// own.
class MaterialTables {
 public:
  /// The scene must outlive the calls to `add_for_voxels`. `bounds` has the box of each object.
  MaterialTables(const Scene& scene, std::span<const Bounds> bounds, bool compress_textures);

  [[nodiscard]] std::int32_t index_of(Id<Material> id) const { return id ? indices_[id.index] : 1; }

  /// Adds copies of these materials, one after another, for voxels, which have neither textures nor cut-outs.
  /// Returns the first's index. `white` is for true colours, which take the place of a material's.
  std::int32_t add_for_voxels(const std::vector<Id<Material>>& ids, bool white);

  [[nodiscard]] bool has(std::int32_t material, std::int32_t bits) const {
    return (materials[material].base.bits & bits) != 0;
  }
  [[nodiscard]] bool is_opaque(std::int32_t material) const { return materials[material].optics.medium == 0; }

  /// The records that a hit may be shaded by: its layers, or itself.
  [[nodiscard]] std::span<const layout::Material> layers_of(std::int32_t material) const;

  /// What is known of a material that emits.
  struct Glow {
    double mean_luminance = 0;
    Texture texture{};
  };

  std::vector<layout::Material> materials;
  std::vector<Glow> glows;  ///< Of each material; none for one that is not sampled.
  TextureTables textures;

 private:
  [[nodiscard]] std::int32_t size() const { return static_cast<std::int32_t>(materials.size()); }
  [[nodiscard]] Material get(Id<Material> id) const { return id ? scene_.get(id) : Material{}; }

  /// Finds the glass that has a lamp within its box.
  void mark_lamp_glass(std::span<const Bounds> bounds);
  std::int32_t reserve(std::size_t count);
  /// `adapt` changes the material, or each of its layers, first.
  void write(std::int32_t index, Material material, const std::function<void(Material&)>& adapt);
  void write_single(std::int32_t index, const Material& material);
  void write_textures(layout::Material& record, const Material& material);

  const Scene& scene_;
  bool compress_;
  std::vector<std::int32_t> indices_;
  std::map<std::pair<std::vector<std::uint32_t>, bool>, std::int32_t> voxel_copies_;
};

}  // namespace voxlume::render
