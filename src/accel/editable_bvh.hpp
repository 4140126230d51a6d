#pragma once

#include <map>

#include "accel/strike.hpp"

namespace voxlume::accel {

/// A BVH that follows edits. The world's tree is built once, and after that only loses primitives. Instances
/// that come later are in a small tree above it, which is built again whenever they change; those that have
/// come to rest sink into a third tree, so that they cost nothing.
class EditableBvh {
 public:
  explicit EditableBvh(layout::BvhFormat format) : format_(format) {}

  /// Builds a tree for each part, and returns their roots. The first part of the first call is the world.
  std::vector<Subtree> add_trees(const BvhInput& input);

  void erase_from_world(const Struck& what) { world_.link = strike(memory, format_, world_.link, what); }
  void insert(const BoxedInstance& instance);
  /// With the box that it was given.
  void erase(const BoxedInstance& instance);

  /// Ends a round of edits, and returns the link at which rays start.
  std::int32_t finish();

  Pool<std::byte> memory;

 private:
  struct Recent {
    Box box;
    bool fresh;  ///< It came in this round.
  };

  Subtree build_in(Room& room, std::span<const BoxedInstance> instances, std::span<const Subtree> subtrees);
  void sink_resting();

  layout::BvhFormat format_;
  bool has_world_ = false;
  Subtree world_, sunk_root_;
  std::map<std::uint32_t, Recent> recent_;
  std::map<std::uint32_t, Box> sunk_;
  Room top_room_, sunk_room_;
  std::size_t waste_ = 0;  ///< How often an instance at rest has been built into the top since the last sank.
};

}  // namespace voxlume::accel
