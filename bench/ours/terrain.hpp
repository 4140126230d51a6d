#pragma once

#include <vector>

#include <voxlume/voxels.hpp>

namespace voxlume::bench {

/// Hills with 400 trees on each 256x256 cells, in a square that starts at the origin.
class Terrain {
 public:
  enum Block : std::uint8_t { air, stone, earth, grass, wood, leaves, block_count };

  /// `depth` cells of stone lie under the hills, which with their trees take 64 more.
  explicit Terrain(int width, int depth = 0);

  [[nodiscard]] Int3 size() const { return {width_, depth_ + relief, width_}; }
  /// For a cell within `size`.
  [[nodiscard]] Block at(Int3 cell) const { return cell.y < depth_ ? stone : blocks_[index(cell)]; }
  /// Its block types are the blocks after `air`, each made of `material`.
  [[nodiscard]] VoxelGrid grid(Id<Material> material) const;

 private:
  static constexpr int relief = 64;

  [[nodiscard]] std::size_t index(Int3 cell) const {
    return (static_cast<std::size_t>(cell.y - depth_) * width_ + cell.z) * width_ + cell.x;
  }
  [[nodiscard]] int surface(int x, int z) const;
  void plant_tree(Int3 root);

  int width_, depth_;
  std::vector<Block> blocks_;
};

}  // namespace voxlume::bench
