#pragma once

#include <array>
#include <vector>

#include "scene/voxelize/blocks.hpp"

namespace voxlume::voxelizer {

/// The surfaces in each cell of a chunk. A cell takes the material that has most area in it, and the mean
/// colour of that area.
class Tally {
 public:
  void add(Int3 cell, Id<Material> material, const Skin::Patch& patch) {
    if (firsts_.empty()) firsts_.resize(ChunkCells::count);
    std::uint32_t& first = firsts_[ChunkCells::index_of(cell)];
    if (first == 0) cells_.push_back(cell);
    std::uint32_t i = first;
    while (i != 0 && (sums_[i].material != material || sums_[i].finish != patch.look.finish))
      i = sums_[i].next;
    if (i == 0) {
      sums_.push_back({material, patch.look.finish, first});
      i = first = sums_.size() - 1;
    }
    sums_[i].color = sums_[i].color + patch.look.color * patch.covered;
    sums_[i].area += patch.area;
    sums_[i].covered += patch.covered;
  }

  void draw(Blocks& blocks, ChunkCells& voxels) const {
    for (const Int3 cell : cells_) {
      std::uint32_t best = 0;
      for (std::uint32_t i = firsts_[ChunkCells::index_of(cell)]; i != 0; i = sums_[i].next) {
        if (sums_[i].claim() > sums_[best].claim()) best = i;
      }
      const Sum& sum = sums_[best];
      if (best != 0) voxels[cell] = blocks.voxel(sum.material, sum.finish, srgb_of(sum.color / sum.covered));
    }
  }

 private:
  struct Sum {
    Id<Material> material{};
    Finish finish = Finish::matte;
    std::uint32_t next = 0;
    Color color{};
    float area = 0, covered = 0;

    /// Slivers that rounding spills into a cell count for nothing, nor do surfaces that are mostly cut out.
    /// A lamp beats the ceiling that it lies on, and a frame beats its pane.
    [[nodiscard]] float claim() const {
      constexpr std::array worth{1.0f, 1.0f, 0.25f, 4.0f};
      return covered < 1e-3f || covered < area / 3 ? 0 : covered * worth[static_cast<int>(finish)];
    }
  };

  std::vector<std::uint32_t> firsts_;  ///< For each cell, the head of its list; 0 ends one.
  std::vector<Int3> cells_;
  std::vector<Sum> sums_{Sum{}};
};

}  // namespace voxlume::voxelizer
