#pragma once

#include <map>
#include <set>
#include <vector>

#include <voxlume/scene.hpp>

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

  /// The objects whose faces an update has changed.
  struct Edited {
    std::vector<std::uint32_t> wholly;
    std::vector<std::pair<std::uint32_t, std::vector<ChunkKey>>> in_chunks;
    bool instances = false;      ///< `instances` and `nodes` are not as they were.
    std::vector<Bounds> places;  ///< In render space, around the voxels that edits of grids have changed.
  };

  explicit VoxelTables(const Input& input);

  /// With `restyled`, some material of voxels has begun or ceased to glow or to be glass.
  Edited update(const Input& input, std::span<const std::uint32_t> grids,
                std::span<const std::uint32_t> objects, bool restyled);

  [[nodiscard]] std::size_t bytes() const { return pools.bytes(); }

  /// Where an instance came from.
  struct Source {
    Id<VoxelGrid> grid;
    Int3 first_cell;  ///< The grid's cell that is the instance's (0, 0, 0).
    std::uint32_t object;
  };

  [[nodiscard]] std::optional<std::size_t> instance_of(std::uint32_t object) const;
  /// What an instance holds at a point of render space.
  [[nodiscard]] Voxel voxel_at(const Scene& scene, std::size_t instance, Double3 point) const;

  std::vector<layout::GridInstance> instances;
  std::vector<Source> sources;
  std::set<std::int32_t>
      glass;  ///< The materials that are not opaque, and that some voxel is or was made of.
  std::vector<layout::GridNode> nodes;
  VoxelPools pools;

 private:
  struct Grid {
    StoredGrid stored;
    std::vector<BlockType> types;
    std::int32_t block_materials = 0;
    bool has_glass = false;
  };

  VoxelPools::Changed update_grid(const Input& input, std::uint32_t index, bool restyled);
  void find_glass(const VoxelGrid& grid, std::span<const ChunkKey> chunks, const MaterialTables& materials,
                  Grid& slot);
  [[nodiscard]] std::optional<layout::GridInstance> instance_for(const Input& input, const Object& object);
  void place(const Input& input, std::uint32_t object, Edited& edited);
  void take_out(std::uint32_t object, std::size_t instance);
  void build_nodes();

  std::vector<Grid> grids_;
  std::map<std::uint32_t, std::size_t> instances_of_;  ///< Objects.
};

inline std::int32_t material_of(const layout::GridInstance& grid, Voxel voxel) {
  return (voxel.bits & Voxel::color_flag) != 0
             ? grid.color_material
             : grid.block_materials + static_cast<std::int32_t>(voxel.bits) - 1;
}

}  // namespace voxlume::render
