#pragma once

#include <set>

#include "render/upload/voxels.hpp"

namespace voxlume::render {

/// What the materials in use call for. A palette often has glass that no voxel is made of.
struct GlassUse {
  bool any = false, solid = false;
  bool faceless = false;  ///< Some may have surfaces that do not bend light: clouds, and outranked solids.
  bool murky = false;     ///< Some absorbs or scatters inside.
};

/// `objects` has all that are visible and let light through.
GlassUse glass_use(const Scene& scene, std::span<const std::uint32_t> objects, const VoxelTables& voxels,
                   const MaterialTables& materials);

/// The materials of those of `glass` that are solid and have a lamp within their box: a point light, or one
/// of `emitters`. `bounds` has the box of each object.
std::set<std::int32_t> glass_around_lamps(const Scene& scene, std::span<const std::uint32_t> glass,
                                          std::span<const std::uint32_t> emitters,
                                          std::span<const Bounds> bounds, const MaterialTables& materials);

}  // namespace voxlume::render
