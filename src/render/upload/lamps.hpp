#pragma once

#include <vector>

#include "render/upload/geometry.hpp"
#include "render/upload/voxels.hpp"

namespace voxlume::render {

/// Everything in a scene that emits, with both ways of choosing among it.
struct LampTables {
  /// Tells each material how densely its lamps may be sampled.
  LampTables(const Scene& scene, const Transform& to_render, const GeometryTables& geometry,
             const VoxelTables& voxels, MaterialTables& materials);

  std::vector<layout::Lamp> lamps;
  Table<layout::AliasSlot> slots;
  std::vector<layout::LampNode> nodes;
  bool painted = false;                 ///< See `layout::Lamps`.
  double highest_point = -Bounds::far;  ///< Of the point lights.
  double power = 0;                     ///< Luminous flux over pi.
  double reach = 0;                     ///< The radius of all lamps, weighted by their power.

  std::vector<layout::Beam> beams;
  Table<layout::AliasSlot> beam_slots;
  double beam_light = 0;  ///< The sum of the luminances of their irradiance.
};

}  // namespace voxlume::render
