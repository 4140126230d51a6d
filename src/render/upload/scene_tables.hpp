#pragma once

#include <set>

#include "render/upload/glass.hpp"
#include "render/upload/lamps.hpp"
#include "scene/extents.hpp"
#include "scene/seen_scene.hpp"

namespace voxlume::render {

/// All that is made of a valid scene on the host, and the order in which an edit goes through it.
class SceneTables {
 public:
  struct Options {
    Transform to_render;
    layout::BvhFormat format;
    bool compress_textures;
  };

  /// What an update has done.
  struct Written {
    bool emission = false;         ///< What the objects and point lights emit is not as it was.
    std::vector<Bounds> places{};  ///< As in `VoxelTables::Edited`.
  };

  /// The objects in `moving` are expected to move again. `former` is as in `VoxelTables`.
  SceneTables(const Scene& scene, Extents boxes, const Options& options,
              const std::set<std::uint32_t>& moving, VoxelTables* former);

  /// `changes` are those that `seen` has accepted.
  Written update(const Scene& scene, const SceneChanges& changes);

  /// Of the arrays in which edits can leave garbage.
  [[nodiscard]] std::size_t bytes() const { return materials.bytes() + geometry.bytes(); }

  const Transform to_render;
  SeenScene seen;
  Extents extents;
  MaterialTables materials;
  GeometryTables geometry;
  VoxelTables voxels;
  LampTables lamps;
  GlassTables glass;

 private:
  bool note_emitter(const Scene& scene, std::uint32_t object);

  Groups emitters_;  ///< The visible objects that emit, by material.
};

}  // namespace voxlume::render
