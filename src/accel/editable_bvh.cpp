#include "accel/editable_bvh.hpp"

#include <array>

namespace voxlume::accel {
namespace {

/// This many instances are built into a tree in less time than a third tree would cost the rays.
constexpr std::size_t few_instances = 64;

}  // namespace

std::vector<Subtree> EditableBvh::add_trees(const BvhInput& input) {
  Bvh bvh = build_bvh(input, format_, memory.size());
  if (std::exchange(has_world_, true)) {
    const std::size_t first = memory.append(bvh.memory.size());
    std::ranges::copy(bvh.memory.span(), &memory[first]);
  } else {
    memory = std::move(bvh.memory);
    world_ = bvh.roots[0];
  }
  return std::move(bvh.roots);
}

void EditableBvh::insert(const BoxedInstance& instance) { recent_[instance.id] = {instance.box, true}; }

void EditableBvh::erase(const BoxedInstance& instance) {
  if (recent_.erase(instance.id) > 0) return;
  Subtree& tree = sunk_.erase(instance.id) > 0 ? sunk_root_ : world_;
  tree.link = strike(memory, format_, tree.link,
                     {layout::link_instance, {instance.id, instance.id + 1}, instance.box});
}

Subtree EditableBvh::build_in(Room& room, std::span<const BoxedInstance> instances,
                              std::span<const Subtree> subtrees) {
  const std::array parts{BvhPart{.instances = instances, .subtrees = subtrees}};
  const auto build = [&] {
    return build_bvh({.parts = parts, .memory = memory.span()}, format_, room.first);
  };
  Bvh bvh = build();
  if (bvh.memory.size() > room.size) {
    room = {memory.append(2 * bvh.memory.size()), 2 * bvh.memory.size()};
    bvh = build();
  }
  std::ranges::copy(bvh.memory.span(), memory.fit(room, bvh.memory.size()).begin());
  return bvh.roots[0];
}

// That costs as much as was wasted, so an edit costs about the square root of the number of instances.
void EditableBvh::sink_resting() {
  const auto rests = [](const auto& entry) { return !entry.second.fresh; };
  const std::size_t resting = std::ranges::count_if(recent_, rests);
  waste_ += resting;
  if (resting <= few_instances || waste_ <= resting + sunk_.size()) return;
  for (const auto& [id, recent] : recent_) {
    if (!recent.fresh) sunk_.emplace(id, recent.box);
  }
  std::erase_if(recent_, rests);
  std::vector<BoxedInstance> instances;
  instances.reserve(sunk_.size());
  for (const auto& [id, box] : sunk_) instances.push_back({box, id});
  sunk_root_ = build_in(sunk_room_, instances, {});
  waste_ = 0;
}

std::int32_t EditableBvh::finish() {
  sink_resting();
  std::vector<BoxedInstance> instances;
  for (auto& [id, recent] : recent_) {
    instances.push_back({recent.box, id});
    recent.fresh = false;
  }
  std::vector<Subtree> subtrees{sunk_root_, world_};
  std::erase_if(subtrees, [](const Subtree& tree) { return tree.link == layout::link_none; });
  if (instances.empty() && subtrees.size() == 1) return subtrees[0].link;
  return build_in(top_room_, instances, subtrees).link;
}

}  // namespace voxlume::accel
