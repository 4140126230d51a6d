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

  /// Which of the arrays that are not pools an update has written.
  struct Written {
    bool lamps = false, grids = false;
    bool emission = false;         ///< What the objects and point lights emit is not as it was.
    std::vector<Bounds> places{};  ///< As in `VoxelTables::Edited`.
  };

  /// The objects in `moving` are expected to move again.
  SceneTables(const Scene& scene, Extents boxes, const Options& options,
              const std::set<std::uint32_t>& moving);

  /// `changes` are those that `seen` has accepted.
  Written update(const Scene& scene, const SceneChanges& changes);

  /// Of the arrays in which edits can leave garbage.
  [[nodiscard]] std::size_t bytes() const { return materials.bytes() + geometry.bytes() + voxels.bytes(); }
  /// The visible objects that let light through.
  [[nodiscard]] std::span<const std::uint32_t> glass_objects() const { return glass_.of(0); }

  const Transform to_render;
  SeenScene seen;
  Extents extents;
  MaterialTables materials;
  GeometryTables geometry;
  VoxelTables voxels;
  LampTables lamps;
  GlassUse glass;

 private:
  /// Whether an object is or was of each kind.
  struct Kinds {
    bool glass = false, emitter = false;
  };

  void classify(const Scene& scene, std::uint32_t object, Kinds& touched);
  void survey_glass(const Scene& scene);

  Groups glass_, emitters_;  ///< Each has the one group 0.
};

}  // namespace voxlume::render
