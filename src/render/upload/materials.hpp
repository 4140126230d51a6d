#pragma once

#include <map>
#include <set>
#include <vector>

#include <voxlume/scene.hpp>

#include "layout/scene.hpp"
#include "render/upload/textures.hpp"

namespace voxlume::render {

/// A scene's materials and textures. Material 0 is the ground's and the air's, and grids add copies of their
/// own.
class MaterialTables {
 public:
  /// What an update means to those who read the records.
  struct Rewritten {
    /// The scene's materials that call for other geometry, or have begun or ceased to emit or transmit.
    std::vector<std::uint32_t> restyled;
    bool restyles_voxels = false;     ///< The same of some copy for voxels.
    std::set<std::int32_t> emitting;  ///< The records that emit otherwise than they did.
    bool unlit_voxels = false;        ///< One of those is unlit, and a copy for voxels.
    std::vector<std::int32_t> glass;  ///< The records that let light through, or did.
  };

  /// The scene must outlive the calls to `add_for_voxels` that follow either of these.
  MaterialTables(const Scene& scene, bool compress_textures);
  Rewritten update(const Scene& scene, const SceneChanges& changes);

  [[nodiscard]] std::int32_t index_of(Id<Material> id) const { return id ? indices_[id.index] : 1; }

  /// Adds copies of these materials, one after another, as voxels show them.
  /// Returns the first's index. `white` is for true colours, which take the place of a material's.
  std::int32_t add_for_voxels(const std::vector<Id<Material>>& ids, bool white);

  /// See `layout::material_around_lamp` and `layout::Material::Emission::densest`. Both outlast edits.
  void set_around_lamp(std::int32_t material, bool around);
  void set_densest(std::int32_t material, float densest);

  /// Whether some record is not Lambertian, and whether some is a smooth metal.
  [[nodiscard]] bool any_layered() const { return layered_count_ > 0; }
  [[nodiscard]] bool any_mirror() const { return mirror_count_ > 0; }
  /// Whether some record may be partly there.
  [[nodiscard]] bool any_veil() const { return veil_count_ > 0; }

  [[nodiscard]] std::size_t bytes() const {
    return materials.bytes() + textures.textures.bytes() + textures.levels.bytes() + textures.texels.bytes();
  }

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
    std::array<float, 6> faces{};  ///< On voxels, the mean luminance of the texture over each.
  };

  accel::Pool<layout::Material> materials;
  std::vector<Glow> glows;  ///< Of each material; none for one that is not sampled.
  TextureTables textures;

 private:
  enum class Use { as_it_is, for_blocks, for_colors };

  /// Where a record came from, and the rooms that it keeps when it is written again.
  struct Source {
    std::uint32_t material = Id<Material>::none;
    Use use = Use::as_it_is;
    accel::Room layers{}, textures{}, weight{};
    float densest = 0;
    bool around_lamp = false;
  };
  struct ReadLayer {
    Material material;
    float weight = 1;
    Texture weight_texture{};
  };
  /// Of one of the scene's materials.
  struct Known {
    Material emitter;                ///< Only what matters to the light that it gives.
    std::set<std::int32_t> readers;  ///< The records that are or were made of it.
  };

  [[nodiscard]] std::int32_t size() const { return static_cast<std::int32_t>(materials.size()); }

  std::int32_t reserve(std::size_t count);
  void add_new_materials();
  [[nodiscard]] std::vector<std::uint32_t> users_of(std::span<const std::uint32_t> bitmaps) const;
  void rewrite(std::int32_t index, bool emits_otherwise, Rewritten& rewritten);
  Material read(std::uint32_t material, std::int32_t reader);
  void tally(std::int32_t index, int sign);
  void write(std::int32_t index);
  void write_blend(std::int32_t index, std::span<const ReadLayer> layers);
  void write_single(std::int32_t index, const Material& material);
  void write_textures(layout::Material& record, const Material& material, accel::Room& room, bool on_voxels);

  const Scene* scene_;
  bool compress_;
  std::vector<std::int32_t> indices_;
  std::vector<Known> known_;
  std::vector<Source> sources_;  ///< Of each record.
  int layered_count_ = 0, mirror_count_ = 0, veil_count_ = 0;
  std::map<std::pair<std::vector<std::uint32_t>, bool>, std::int32_t> voxel_copies_;
};

}  // namespace voxlume::render
