#pragma once

#include "device/targets.hpp"
#include "render/bvh/solids.hpp"
#include "render/still.hpp"

namespace voxlume::render {

/// Draws `Mode::bvh`. It keeps a scene's tree until that scene changes, and a level's solids until they do.
class BvhMode {
 public:
  explicit BvhMode(device::Target target) : target_(std::move(target)) {}

  void draw(const Still& still, const ProgressCallback& progress, Frame& frame);

 private:
  void find_boxes(const Still& still, Frame& frame);
  void build_solids(const Still& still, SolidsLook look, Frame& frame);

  device::Target target_;
  std::unique_ptr<device::Device> device_;  ///< A device holds one scene, so the solids have their own.

  std::optional<SceneTree> tree_;
  std::pair<std::uint64_t, Transform> tree_source_;  ///< The scene's revision, and its render space.
  std::optional<SceneTree::Level> level_;
  std::optional<int> asked_level_;
  Scene solids_;
  SolidsLook look_;
  std::optional<DeviceScene> built_;
};

}  // namespace voxlume::render
