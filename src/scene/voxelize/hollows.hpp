/// Finds the empty cells of a grid that cannot be reached from outside, by joining the gaps of neighbouring
/// columns. Memory goes with the area of the surfaces, and not with their volume.
#pragma once

#include <array>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "scene/chunk_cells.hpp"
#include "scene/lattice.hpp"

namespace voxlume::voxelizer {

class Hollows {
 public:
  explicit Hollows(const VoxelGrid& grid) {
    for (const auto& [key, chunk] : grid.chunks())
      towers_[{std::get<0>(key), std::get<2>(key)}].chunks.emplace_back(std::get<1>(key), chunk.get());
    each_in_parallel(towers_, [](const auto& /*key*/, Tower& tower) { find_gaps(tower); });
    each_column([&](int, int, Column& column) {
      for (Gap& gap : column.gaps) parents_.push_back(gap.set = parents_.size());
    });
    each_column([&](int x, int z, const Column& column) {
      if (column.gaps.empty()) return;
      for (const auto& [dx, dz] : {std::pair{1, 0}, {-1, 0}, {0, 1}, {0, -1}})
        join(column, column_at(x + dx, z + dz));
    });
    each_column([&](int, int, Column& column) {
      std::erase_if(column.gaps, [&](const Gap& gap) { return root(gap.set) == outside; });
      for (const Gap& gap : column.gaps) count_ += gap.upper - gap.lower;
    });
  }

  [[nodiscard]] std::uint64_t count() const { return count_; }

  /// Each cell takes the voxel over it or the one under it, whichever is nearer.
  void fill(VoxelGrid& grid) const {
    VoxelGrid::Chunks chunks;
    for (const auto& [place, tower] : towers_) {
      std::set<int> levels;
      for (const Column& column : tower.columns) {
        for (const Gap& gap : column.gaps) {
          for (int level = gap.lower >> 5; level <= (gap.upper - 1) >> 5; ++level) levels.insert(level);
        }
      }
      for (const int level : levels) chunks[{place.first, level, place.second}] = nullptr;
    }
    each_in_parallel(chunks, [&](const auto& key, std::shared_ptr<const VoxelChunk>& chunk) {
      ChunkCells cells(grid, key);
      const Int3 place = chunk_at(key);
      const Tower& tower = towers_.at({place.x, place.z});
      for (int i = 0; i < side * side; ++i) {
        for (const Gap& gap : tower.columns[i].gaps)
          gap.fill(place.y * side, cells.column({i / side, 0, i % side}, side));
      }
      chunk = cells.packed();
    });
    grid.put(chunks);
  }

 private:
  static constexpr int side = VoxelChunk::side;
  static constexpr std::uint32_t outside = 0;

  /// From `lower` up to, but not including, `upper`.
  struct Gap {
    int lower, upper;
    Voxel under, over;
    std::uint32_t set = outside;

    /// `cells` rise from `floor`.
    void fill(int floor, std::span<Voxel> cells) const {
      for (int y = std::max(lower, floor); y < std::min(upper, floor + side); ++y)
        cells[y - floor] = y - lower < upper - 1 - y ? under : over;
    }
  };

  struct Column {
    int lower = 0, upper = 0;  ///< Around its voxels.
    Voxel top;
    std::vector<Gap> gaps;
  };

  /// Chunks that stand on one another.
  struct Tower {
    std::vector<std::pair<int, const VoxelChunk*>> chunks;
    std::array<Column, std::size_t{side} * side> columns;
  };

  /// The voxels of each column come in rising order.
  static void find_gaps(Tower& tower) {
    for (const auto& [level, chunk] : tower.chunks) {
      each_voxel(*chunk, [&, floor = level * side](Int3 cell, Voxel voxel) {
        Column& column = tower.columns[cell.x * side + cell.z];
        const int y = floor + cell.y;
        if (!column.top) column.lower = y;
        if (column.top && y > column.upper) column.gaps.push_back({column.upper, y, column.top, voxel});
        column.upper = y + 1;
        column.top = voxel;
      });
    }
  }

  template <class Visit>
  void each_column(const Visit& visit) {
    for (auto& [key, tower] : towers_) {
      for (int i = 0; i < side * side; ++i)
        visit(key.first * side + i / side, key.second * side + i % side, tower.columns[i]);
    }
  }

  [[nodiscard]] const Column& column_at(int x, int z) const {
    static const Column empty;
    const auto tower = towers_.find({x >> 5, z >> 5});
    return tower == towers_.end() ? empty : tower->second.columns[(x & 31) * side + (z & 31)];
  }

  void join(const Column& column, const Column& beside) {
    auto first = beside.gaps.begin();
    for (const Gap& gap : column.gaps) {
      if (gap.lower < beside.lower || gap.upper > beside.upper) unite(gap.set, outside);
      while (first != beside.gaps.end() && first->upper <= gap.lower) ++first;
      for (auto other = first; other != beside.gaps.end() && other->lower < gap.upper; ++other)
        unite(gap.set, other->set);
    }
  }

  std::uint32_t root(std::uint32_t set) {
    while (parents_[set] != set) set = parents_[set] = parents_[parents_[set]];
    return set;
  }

  /// The lower root wins, so `outside` stays one.
  void unite(std::uint32_t a, std::uint32_t b) {
    const auto [low, high] = std::minmax({root(a), root(b)});
    parents_[high] = low;
  }

  std::map<std::pair<int, int>, Tower> towers_;
  std::vector<std::uint32_t> parents_{outside};
  std::uint64_t count_ = 0;
};

}  // namespace voxlume::voxelizer
