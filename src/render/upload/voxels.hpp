#pragma once

#include <set>
#include <vector>

#include <voxlume/scene.hpp>

#include "layout/voxels.hpp"
#include "render/upload/materials.hpp"

namespace voxlume::render {

/// A scene's voxel grids, each stored once however often it is placed.
struct VoxelTables {
  /// Adds the grids' materials to `materials`.
  VoxelTables(const Scene& scene, const Transform& to_render, MaterialTables& materials);

  [[nodiscard]] std::size_t bytes() const {
    return pages.bytes() + bricks.bytes() + chunk_starts.bytes() + words.bytes();
  }

  /// Where an instance came from.
  struct Source {
    Id<VoxelGrid> grid;
    Int3 first_cell;  ///< The grid's cell that is the instance's (0, 0, 0).
    std::uint32_t object;
  };

  /// What an instance holds at a point of render space.
  [[nodiscard]] Voxel voxel_at(const Scene& scene, std::size_t instance, Double3 point) const;

  std::vector<layout::GridInstance> instances;
  std::vector<Source> sources;
  std::set<std::int32_t> glass;  ///< The materials that are not opaque, and that some voxel is made of.
  std::vector<layout::GridNode> nodes;
  Table<layout::Page> pages;
  Table<layout::Brick> bricks;
  Table<std::int32_t> chunk_starts, words;
};

inline std::int32_t material_of(const layout::GridInstance& grid, Voxel voxel) {
  return (voxel.bits & Voxel::color_flag) != 0
             ? grid.color_material
             : grid.block_materials + static_cast<std::int32_t>(voxel.bits) - 1;
}

}  // namespace voxlume::render
