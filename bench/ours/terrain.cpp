#include "ours/terrain.hpp"

#include <random>

namespace voxlume::bench {

Terrain::Terrain(int width, int depth)
    : width_(width), depth_(depth), blocks_(static_cast<std::size_t>(width) * width * relief) {
  for (int z = 0; z < width; ++z) {
    for (int x = 0; x < width; ++x) {
      const int top = surface(x, z);
      for (int y = depth; y <= top; ++y)
        blocks_[index({x, y, z})] = y == top ? grass : y > top - 4 ? earth : stone;
    }
  }
  std::mt19937 random(1);
  const auto inland = [&] { return static_cast<int>(5 + random() % (width - 10)); };
  for (int tree = 0; tree < 400 * width / 256 * width / 256; ++tree) {
    const int x = inland(), z = inland();
    plant_tree({x, surface(x, z), z});
  }
}

int Terrain::surface(int x, int z) const {
  return depth_ + static_cast<int>(20 + 9 * std::sin(x * 0.045f) * std::cos(z * 0.037f) +
                                   5 * std::sin(x * 0.11f + z * 0.07f) + 2 * std::sin(z * 0.23f - x * 0.19f));
}

void Terrain::plant_tree(Int3 root) {
  for (int i = 0; i < 7 * 7 * 7; ++i) {
    const Int3 offset{i % 7 - 3, i / 7 % 7 - 3, i / 49 - 3};
    if (dot(offset, offset) < 10) blocks_[index(root + Int3{0, 7, 0} + offset)] = leaves;
  }
  for (int y = 0; y < 6; ++y) blocks_[index(root + Int3{0, y, 0})] = wood;
}

VoxelGrid Terrain::grid(Id<Material> material) const {
  VoxelGrid grid;
  grid.block_types.assign(block_count - 1, {material});
  grid.fill({}, size(), [&](Int3 cell) {
    const Block block = at(cell);
    return block == air ? Voxel{} : Voxel::block(block - 1);
  });
  return grid;
}

}  // namespace voxlume::bench
