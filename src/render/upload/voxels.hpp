#pragma once

#include <map>
#include <set>
#include <vector>

#include <voxlume/scene.hpp>

#include "accel/grid_tree.hpp"
#include "render/upload/materials.hpp"
#include "render/upload/voxel_pools.hpp"
#include "scene/groups.hpp"

namespace voxlume::render {

/// A scene's voxel grids, each stored once however often it is placed.
class VoxelTables {
 public:
  /// What placing a grid reads. The grids' materials are added to `materials`.
  struct Input {
    const Scene& scene;
    const Transform& to_render;
    MaterialTables& materials;
    const Groups& by_grid;
  };

  /// The objects whose faces an update has changed. Those that stay are where they were, even if their
  /// instance's first cell is another.
  struct Edited {
    std::vector<std::uint32_t> wholly;
    std::vector<std::pair<std::uint32_t, std::vector<ChunkKey>>> in_chunks;
    std::vector<Bounds> places;  ///< In render space, around the voxels that edits of grids have changed.
  };

  /// With `former` tables of this same scene, takes over their pools, which hold nothing of render space.
  explicit VoxelTables(const Input& input, VoxelTables* former = nullptr);

  /// With `restyled`, some material of voxels has begun or ceased to glow or to be glass.
  Edited update(const Input& input, std::span<const std::uint32_t> grids,
                std::span<const std::uint32_t> objects, bool restyled);

  [[nodiscard]] std::size_t bytes() const { return pools.bytes(); }

  /// Where an instance came from.
  struct Source {
    Id<VoxelGrid> grid;
    Int3 first_cell;  ///< The grid's cell that is the instance's (0, 0, 0).
    std::uint32_t object;
    Transform placement;  ///< From the grid's cells to render space.
  };

  [[nodiscard]] std::optional<std::size_t> instance_of(std::uint32_t object) const;
  /// What an instance holds at a point of render space.
  [[nodiscard]] Voxel voxel_at(const Scene& scene, std::size_t instance, Double3 point) const;

  accel::Pool<layout::GridInstance> instance_pool;
  std::span<const layout::GridInstance> instances;  ///< Those of the pool that are in use.
  std::vector<Source> sources;
  /// The materials that are not opaque, and that some voxel is or was made of.
  std::set<std::int32_t> glass;
  accel::GridTree tree;
  VoxelPools pools;

 private:
  struct Grid {
    StoredGrid stored;
    Bounds cells;
    bool is_paged = false;  ///< It is large, and edits move the sides of its box.
    std::vector<BlockType> types{};
    std::int32_t block_materials = -1;
    std::set<std::int32_t> materials{};  ///< That some block of it is or was made of.
    bool has_glass = false;
  };
  /// What a material means to lamps and to glass.
  struct Style {
    bool opaque, glows;

    bool operator==(const Style&) const = default;
  };

  void update_grid(const Input& input, std::uint32_t index, Edited& edited);
  void note_materials(const VoxelChunk& chunk, const MaterialTables& materials, Grid& slot);
  bool note_style(std::int32_t material, const MaterialTables& materials);
  std::vector<std::uint32_t> restyle(const Input& input);
  [[nodiscard]] std::pair<layout::GridInstance, Source> instance_for(const Input& input,
                                                                     std::uint32_t object);
  void place(const Input& input, std::uint32_t object, Edited& edited);
  void take_out(std::uint32_t object, std::size_t instance);

  std::vector<Grid> grids_;
  std::map<std::uint32_t, std::size_t> instances_of_;  ///< Objects.
  std::map<std::int32_t, Style> styles_;               ///< Of the materials that voxels are or were made of.
};

inline std::int32_t material_of(const layout::GridInstance& grid, Voxel voxel) {
  return (voxel.bits & Voxel::color_flag) != 0
             ? grid.color_material
             : grid.block_materials + static_cast<std::int32_t>(voxel.bits) - 1;
}

}  // namespace voxlume::render
