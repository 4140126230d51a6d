#pragma once

#include <vector>

#include <voxlume/world.hpp>

namespace voxlume::samples {

/// The blocks of `world`. Those that suit a builder come first.
enum class Kind : std::uint16_t {
  planks,
  cobblestone,
  bricks,
  log,
  glass,
  lantern,
  grass,
  sand,
  leaves,
  stone,
  dirt,
  gravel,
  snow,
  water,
  meadow,
  moss,
  birch_log,
  birch_leaves,
  needles,
  blossom,
  autumn_leaves,
  slate,
  coal,
  iron,
  gold,
  crystal,
  window
};

constexpr Voxel voxel_of(Kind kind) { return Voxel::block(static_cast<std::uint16_t>(kind)); }

/// Adds their materials and textures to the scene, and lists them in the order of `Kind`.
std::vector<Block> add_blocks(Scene& scene);

}  // namespace voxlume::samples
