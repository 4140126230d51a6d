#pragma once

#include <optional>
#include <set>

#include "accel/cluster_tree.hpp"
#include "render/upload/voxels.hpp"

namespace voxlume::render {

/// What the materials in use call for. A palette often has glass that no voxel is made of.
struct GlassUse {
  bool any = false, solid = false;
  bool faceless = false;  ///< Some may have surfaces that do not bend light: clouds, and outranked solids.
  bool murky = false;     ///< Some absorbs or scatters inside.
};

/// Follows which glass is in use, and marks the materials of solid objects that have a lamp within their box:
/// a point light, or the centre of an object that emits.
class GlassTables {
 public:
  struct Input {
    const Scene& scene;
    const Transform& to_render;
    std::span<const Bounds> boxes;  ///< Of each object.
    const VoxelTables& voxels;
    MaterialTables& materials;
  };

  /// Each of these looks again at something that has changed. `finish` must follow.
  void put_object(const Input& input, std::uint32_t object);
  void put_light(const Input& input, std::uint32_t light);
  void put_material(const Input& input, std::int32_t material);
  void finish(const Input& input);

  [[nodiscard]] const GlassUse& use() const { return use_; }
  /// The visible objects of solid glass whose boxes hold a point of render space.
  [[nodiscard]] std::vector<std::uint32_t> solids_around(Double3 point) const;

 private:
  /// Numbered boxes in render space.
  class Boxes {
   public:
    [[nodiscard]] Bounds operator[](std::size_t item) const {
      return item < boxes_.size() ? boxes_[item] : Bounds{};
    }
    /// An empty box is none.
    void put(std::int32_t item, const Bounds& box);
    void settle() { tree_.settle(); }
    /// After `settle`, calls `accept` with the items that touch the box, until it does.
    bool any_in(const Bounds& box, const std::function<bool(std::int32_t)>& accept) const;

   private:
    std::vector<Bounds> boxes_;
    accel::ClusterTree tree_;
  };

  void put_lamp(std::int32_t item, std::optional<Double3> place);
  void look_inside(const Input& input, std::uint32_t object);

  GlassUse use_;
  Groups by_material_;  ///< The visible objects that let light through.
  std::set<std::int32_t> in_voxels_;
  std::set<std::int32_t> any_, solid_, faceless_, murky_;  ///< The materials in use that are so.

  Boxes solids_;                      ///< By object.
  Boxes lamps_;                       ///< Objects have the even numbers, and lights the odd.
  Groups around_lamps_;               ///< The objects that are, by material.
  std::vector<Double3> moved_lamps_;  ///< Where they were, and where they are.
  std::set<std::uint32_t> doubtful_;  ///< Objects that may have gained or lost a lamp.
};

}  // namespace voxlume::render
