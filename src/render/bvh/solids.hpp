/// Turns the boxes of a tree into a scene.
#pragma once

#include "render/bvh/scene_tree.hpp"

namespace voxlume::render {

struct SolidsLook {
  float shrink = 0;
  /// Each face has a brightness of its own, and needs no light.
  bool self_lit = false;
  /// The boxes that are drawn by their edges alone, in rising order.
  std::vector<std::size_t> outlined{};

  bool operator==(const SolidsLook&) const = default;
};

/// Takes the cube from -0.5 to 0.5 to a box's solid, in render space.
Transform solid_of(const SceneTree::Box& box, float shrink);

/// The boxes that would hide most of the view from a point of render space, in rising order: it is in them,
/// or within three quarters of their size along each axis.
std::vector<std::size_t> boxes_near(std::span<const SceneTree::Box> boxes, Double3 point);

Scene make_solids(std::span<const SceneTree::Box> boxes, const SolidsLook& look, const Transform& to_scene);

}  // namespace voxlume::render
