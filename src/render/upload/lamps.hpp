#pragma once

#include <map>
#include <set>
#include <vector>

#include "device/device.hpp"
#include "render/upload/lamp_pool.hpp"
#include "render/upload/voxel_lamps.hpp"

namespace voxlume::render {

/// The lamps of a scene, by where they came from, with both ways of choosing among them.
class LampTables {
 public:
  using Input = LampInput;

  /// How many of the device's slots it takes.
  static constexpr std::size_t slots = 4;

  explicit LampTables(const Input& input);

  /// Each of these looks again at something that has changed. `finish` must follow.
  void find_in_object(const Input& input, std::uint32_t object);
  void find_near_chunks(const Input& input, std::uint32_t object, std::span<const ChunkKey> edited);
  void find_in_light(const Input& input, std::uint32_t light);
  /// For materials that emit otherwise than they did.
  void weigh_again(const std::set<std::int32_t>& materials);
  /// Returns whether the lamps have changed, or unlit voxels, which shine and are not among them.
  bool finish(const Input& input);

  /// Sends what has changed, for choosing by the tree.
  layout::Lamps upload(device::Device& device, std::size_t first_slot);

  /// For choosing by power: the lamps in the order of their objects and then of the point lights, however the
  /// scene came to be.
  struct List {
    std::vector<layout::Lamp> lamps;
    Table<layout::AliasSlot> slots;
    const layout::Lamp* device_lamps = nullptr;
    const layout::AliasSlot* device_slots = nullptr;
  };
  /// After `upload`. The first call since a lamp has changed takes a pass over them all.
  const List& list(device::Device& device) const;

  [[nodiscard]] std::size_t count() const { return pool_.count(); }
  /// Luminous flux over pi.
  [[nodiscard]] double power() const { return pool_.power(); }
  /// Of the point lights.
  [[nodiscard]] double highest_point() const;
  [[nodiscard]] std::size_t bytes() const { return pool_.lamps.bytes() + pool_.nodes.bytes(); }

 private:
  /// An object, or `first_light` plus a light; and a chunk, if it is a grid.
  using Key = std::pair<std::uint32_t, ChunkKey>;
  static constexpr std::uint32_t first_light = 1u << 31;

  /// See `FoundLamps`.
  struct Group {
    std::vector<std::int32_t> places;  ///< In the pool.
    std::shared_ptr<const VoxelChunk> chunk;
    Bricks unlit;
  };

  void put(const Key& key, FoundLamps found);
  void put_bricks(const VoxelLamps& finder, std::uint32_t object, const std::map<ChunkKey, Bricks>& stale);

  LampPool pool_;
  std::map<Key, Group> groups_;
  Groups painted_;  ///< Group 0 has the objects that `layout::Lamps::painted` means.
  bool unlit_changed_ = false;
  std::vector<float> heights_;  ///< Of each point light.
  std::set<std::pair<float, std::uint32_t>> by_height_;
  std::size_t list_slot_ = 0;
  mutable std::optional<List> list_;
};

}  // namespace voxlume::render
