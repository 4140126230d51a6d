#pragma once

#include <map>
#include <set>
#include <vector>

#include "accel/lamp_tree.hpp"
#include "render/upload/geometry.hpp"
#include "render/upload/voxels.hpp"

namespace voxlume::render {

/// The lamps of a scene, with both ways of choosing among them. They are in the order of their objects, and
/// then of the point lights, however the scene came to be.
class LampTables {
 public:
  /// What finding lamps reads. Each material is told how densely its lamps may be sampled.
  struct Input {
    const Scene& scene;
    const Transform& to_render;
    const GeometryTables& geometry;
    const VoxelTables& voxels;
    MaterialTables& materials;
  };

  explicit LampTables(const Input& input);

  /// Each of these looks again at something that has changed. `finish` must follow.
  void find_in_object(const Input& input, std::uint32_t object);
  void find_near_chunks(const Input& input, std::uint32_t object, std::span<const ChunkKey> edited);
  void find_in_light(const Input& input, std::uint32_t light);
  /// For materials that emit otherwise than they did.
  void weigh_again(const std::set<std::int32_t>& materials);
  /// Returns whether the lamps have changed.
  bool finish(const Input& input);

  std::vector<layout::Lamp> lamps;
  Table<layout::AliasSlot> slots;
  std::vector<layout::LampNode> nodes;
  bool painted = false;                 ///< See `layout::Lamps`.
  double highest_point = -Bounds::far;  ///< Of the point lights.
  double power = 0;                     ///< Luminous flux over pi.
  double reach = 0;                     ///< The radius of all lamps, weighted by their power.

 private:
  /// An object, or `first_light` plus a light; and a chunk, if it is a grid.
  using Key = std::pair<std::uint32_t, ChunkKey>;
  static constexpr std::uint32_t first_light = 1u << 31;

  /// Lamps that change together.
  struct Group {
    std::vector<layout::Lamp> lamps;
    std::vector<double> powers;      ///< None while they are to be weighed.
    std::uint64_t lively_until = 0;  ///< The round from which it belongs in the steady tree.
    bool steady = false;             ///< It is in that tree.
  };

  void put(const Key& key, std::vector<layout::Lamp> found);
  void put_chunks(const Input& input, std::uint32_t object, std::span<const ChunkKey> chunks);
  void touch(Group& group);
  void weigh(const Input& input);
  void assemble(const Input& input);
  void build_tree(std::span<const accel::LampBound> bounds, const std::vector<bool>& steady);
  void find_densities(MaterialTables& materials);

  std::map<Key, Group> groups_;
  std::size_t count_ = 0;
  std::uint64_t round_ = 0;  ///< How often the lamps have changed.
  bool changed_ = true;
  /// The tree of the lamps that have not changed lately, which a few that keep changing leave alone.
  std::optional<std::vector<layout::LampNode>> steady_tree_;
  std::map<std::int32_t, float> densities_;  ///< By material.
};

}  // namespace voxlume::render
