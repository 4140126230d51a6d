// The bricks of a chunk and the chunks of a page table are measured alike, in blocks of 8x8x8 places with a
// bit for each.
#include "accel/empty_space.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <unordered_map>
#include <vector>

#include "base/parallel.hpp"

namespace voxlume::accel {
namespace {

/// A block's empty places: word y, bit x + 8 z.
using Bits = std::array<std::uint64_t, 8>;
/// For each place x + 8 z + 64 y of a block, a box as `Brick::clear` holds it.
using Boxes = std::array<std::uint8_t, 512>;

constexpr std::uint64_t each_byte = 0x0101010101010101, all = ~std::uint64_t{0};
constexpr Bits all_empty{all, all, all, all, all, all, all, all};

Int3 direction_of(int octant) { return {octant & 1 ? -1 : 1, octant & 2 ? -1 : 1, octant & 4 ? -1 : 1}; }
Int3 corner_offset(int corner) { return {corner & 1, corner >> 1 & 1, corner >> 2}; }

/// The widths and heights to try. A block and those ahead of it can vouch for up to nine places.
constexpr std::array<int, 6> sizes{1, 2, 3, 4, 6, 9};

struct Shape {
  std::size_t width, height;  ///< Places in `sizes`.
};

/// How far typical rays get in a box: some skim along, some climb.
double worth(Shape shape) {
  double reach = 0;
  for (const double slope : {0.3, 1.0, 2.0})
    reach += std::log(std::min(sizes[shape.width] - 0.5, (sizes[shape.height] - 0.5) / slope));
  return reach;
}

/// From the least worth to the most.
const std::vector<Shape>& ranked_shapes() {
  static const std::vector<Shape> ranked = [] {
    std::vector<Shape> shapes;
    for (std::size_t height = 0; height < sizes.size(); ++height) {
      for (std::size_t width = 0; width < sizes.size(); ++width) shapes.push_back({width, height});
    }
    std::ranges::stable_sort(shapes, {}, worth);
    return shapes;
  }();
  return ranked;
}

/// Exchanges the bits of `lower` with those `distance` above them.
void swap_bits(Bits& bits, std::uint64_t lower, int distance) {
  for (std::uint64_t& word : bits) word = (word & lower) << distance | (word >> distance & lower);
}

/// So that the octant's direction is up each axis.
Bits mirrored(Bits bits, int octant) {
  if (octant & 1) {
    swap_bits(bits, 0x55 * each_byte, 1);
    swap_bits(bits, 0x33 * each_byte, 2);
    swap_bits(bits, 0x0f * each_byte, 4);
  }
  if (octant & 2) std::ranges::reverse(bits);
  if (octant & 4) {
    swap_bits(bits, 0x00ff00ff00ff00ff, 8);
    swap_bits(bits, 0x0000ffff0000ffff, 16);
    swap_bits(bits, 0x00000000ffffffff, 32);
  }
  return bits;
}

/// A block and the one above it. A bit is set while the box that starts at its place is empty; the boxes all
/// grow together, by at most their size.
using Tower = std::array<std::uint64_t, 16>;

/// Tower x + 2 z is x blocks along one axis and z along the other.
void grow_wider(std::array<Tower, 4>& towers, int more) {
  const std::uint64_t near = (0xffu >> more) * each_byte;
  const auto along_x = [&](Tower& tower, Tower& next) {
    for (std::size_t y = 0; y < tower.size(); ++y) {
      tower[y] &= (tower[y] >> more & near) | (next[y] << (8 - more) & ~near);
      next[y] &= next[y] >> more & near;
    }
  };
  const auto along_z = [&](Tower& tower, Tower& next) {
    for (std::size_t y = 0; y < tower.size(); ++y) {
      tower[y] &= tower[y] >> 8 * more | next[y] << (64 - 8 * more);
      next[y] &= next[y] >> 8 * more;
    }
  };
  along_x(towers[0], towers[1]);
  along_x(towers[2], towers[3]);
  along_z(towers[0], towers[2]);
  along_z(towers[1], towers[3]);
}

/// For each height, the places of the lower block where a box of it is empty.
std::array<Bits, sizes.size()> grown_taller(const Tower& tower) {
  std::array<Bits, sizes.size()> empty;  // NOLINT(*-member-init)
  Bits so_far = all_empty;
  for (int size = 0, height = 0; size < std::ssize(sizes); ++size) {
    for (; height < sizes[size]; ++height) {
      for (int y = 0; y < 8; ++y) so_far[y] &= tower[y + height];
    }
    empty[size] = so_far;
  }
  return empty;
}

/// The best box for each place of the first block. `ahead` goes by corner of the octant.
Boxes best_boxes(const std::array<const Bits*, 8>& ahead, int octant) {
  std::array<Tower, 4> towers;  // NOLINT(*-member-init)
  for (int corner = 0; corner < 8; ++corner) {
    const Int3 offset = corner_offset(corner);
    std::ranges::copy(mirrored(*ahead[corner], octant), &towers[offset.x + 2 * offset.z][8 * offset.y]);
  }
  std::array<std::array<Bits, sizes.size()>, sizes.size()> empty;  // NOLINT(*-member-init)
  for (std::size_t width = 0; width < sizes.size(); ++width) {
    if (width > 0) grow_wider(towers, sizes[width] - sizes[width - 1]);
    empty[width] = grown_taller(towers[0]);
  }
  // From the best shape down, each takes the places that are left. There are planes for a box's eight bits.
  std::array<Bits, 8> planes{};
  Bits left = empty[0][0];
  for (auto shape = ranked_shapes().rbegin(); left != Bits{}; ++shape) {
    Bits taken = empty[shape->width][shape->height];
    for (int y = 0; y < 8; ++y) left[y] ^= taken[y] &= left[y];
    for (unsigned box = sizes[shape->width] | sizes[shape->height] << 4; box != 0; box &= box - 1) {
      for (int y = 0; y < 8; ++y) planes[std::countr_zero(box)][y] |= taken[y];
    }
  }
  std::array<Bits, 8> by_x{};  // Word y, byte z.
  for (int bit = 0; bit < 8; ++bit) {
    const Bits plane = mirrored(planes[bit], octant);
    for (int x = 0; x < 8; ++x) {
      for (int y = 0; y < 8; ++y) by_x[x][y] |= (plane[y] >> x & each_byte) << bit;
    }
  }
  Boxes boxes;
  for (int row = 0; row < 64; ++row) {
    for (int x = 0; x < 8; ++x) boxes[8 * row + x] = by_x[x][row >> 3] >> 8 * (row & 7);
  }
  return boxes;
}

/// Blocks that are chunks, of bricks.
struct BrickLevel {
  const PageGrid& grid;
  Pool<layout::Brick>& bricks;

  [[nodiscard]] bool has(Int3 block) const { return grid.contains(block) && grid[block] >= 0; }

  [[nodiscard]] Bits bits(Int3 block) const {
    const layout::Brick* brick = &bricks[grid[block]];
    Bits empty{};
    for (std::uint64_t& word : empty) {
      for (int i = 0; i < 64; ++i, ++brick)
        word |= std::uint64_t{(brick->occupied[0] | brick->occupied[1]) == 0} << i;
    }
    return empty;
  }
  void write(Int3 block, int octant, const Boxes& boxes) const {
    for (layout::Brick* brick = &bricks[grid[block]]; const std::uint8_t box : boxes)
      (brick++)->clear[octant] = box;
  }
  void touch(Int3 block) const {
    bricks.touch({static_cast<std::size_t>(grid[block]), layout::bricks_per_chunk});
  }
};

/// Blocks of chunks. What lies outside the grid is empty.
struct ChunkLevel {
  const PageGrid& grid;
  Pool<layout::Brick>& bricks;

  [[nodiscard]] bool has(Int3 block) const { return grid.contains(block * 8); }

  [[nodiscard]] Bits bits(Int3 block) const {
    Bits empty = all_empty;
    each_row(block, [&](int row, std::span<const layout::Page> pages) {
      for (int x = 0; x < std::ssize(pages); ++x)
        empty[row >> 3] ^= std::uint64_t{pages[x] >= 0} << (8 * (row & 7) + x);
    });
    return empty;
  }
  void write(Int3 block, int octant, const Boxes& boxes) const {
    each_row(block, [&](int row, std::span<const layout::Page> pages) {
      for (int x = 0; x < std::ssize(pages); ++x) {
        if (pages[x] < 0) bricks[~pages[x]].clear[octant] = boxes[8 * row + x];
      }
    });
  }
  /// The bricks of a row's empty chunks lie in its order.
  void touch(Int3 block) const {
    each_row(block, [&](int /*row*/, std::span<const layout::Page> pages) {
      const auto is_empty = [](layout::Page page) { return page < 0; };
      const auto first = std::ranges::find_if(pages, is_empty);
      if (first != pages.end())
        bricks.touch({static_cast<std::size_t>(~*first), static_cast<std::size_t>(pages.end() - first)});
    });
  }

  /// Row z + 8 y runs along x.
  template <class Visit>
  void each_row(Int3 block, const Visit& visit) const {
    const Int3 corner = block * 8, size = min(grid.size - corner, {8, 8, 8});
    for (int y = 0; y < size.y; ++y) {
      for (int z = 0; z < size.z; ++z)
        visit(z + 8 * y, grid.pages.subspan(grid.index(corner + Int3{0, y, z}), size.x));
    }
  }
};

/// The octants of a block that hold one at this offset from it.
unsigned octants_towards(Int3 offset) {
  const auto along = [](int step, unsigned negative) {
    return step == 0 ? 255 : step < 0 ? negative : ~negative;
  };
  return along(offset.x, 0xaa) & along(offset.y, 0xcc) & along(offset.z, 0xf0) & 255;
}

/// Only the 27 blocks around a changed one see it, and in the octants that do they see no others.
template <class Level>
void measure_around(const Level& level, std::span<const Int3> changed) {
  struct Block {
    Int3 at;
    unsigned stale_octants = 0;
    Bits empty{};
  };
  std::vector<Block> blocks;
  std::unordered_map<int, std::size_t> places;
  for (const Int3 center : changed) {
    for (int i = 0; i < 27; ++i) {
      const Int3 at = center + Int3{i % 3 - 1, i / 9 - 1, i / 3 % 3 - 1};
      if (!level.has(at)) continue;
      const auto [place, is_new] = places.try_emplace(level.grid.index(at), blocks.size());
      if (is_new) blocks.push_back({at});
      blocks[place->second].stale_octants |= octants_towards(center - at);
    }
  }
  // A frame's few edits stay on its thread, which might else be handed others' long tasks while it waits.
  constexpr std::size_t grain = 256;
  parallel_for(blocks.size(), grain, [&](std::size_t i) { blocks[i].empty = level.bits(blocks[i].at); });
  parallel_for(blocks.size(), grain, [&](std::size_t i) {
    const Block& block = blocks[i];
    for (int octant = 0; octant < 8 && block.empty != Bits{}; ++octant) {
      if ((block.stale_octants >> octant & 1) == 0) continue;
      std::array<const Bits*, 8> ahead{};
      for (int corner = 0; corner < 8; ++corner) {
        const Int3 at = block.at + corner_offset(corner) * direction_of(octant);
        ahead[corner] = level.has(at) ? &blocks[places.at(level.grid.index(at))].empty : &all_empty;
      }
      level.write(block.at, octant, best_boxes(ahead, octant));
    }
  });
  for (const Block& block : blocks) {
    if (block.empty != Bits{}) level.touch(block.at);
  }
}

}  // namespace

void measure_empty_bricks(const PageGrid& grid, std::span<const Int3> changed, Pool<layout::Brick>& bricks) {
  measure_around(BrickLevel{grid, bricks}, changed);
}

void measure_empty_chunks(const PageGrid& grid, std::span<const Int3> changed, Pool<layout::Brick>& bricks) {
  std::vector<Int3> blocks;
  for (const Int3 chunk : changed) {
    if (blocks.empty() || blocks.back() != chunk / 8) blocks.push_back(chunk / 8);
  }
  measure_around(ChunkLevel{grid, bricks}, blocks);
}

void measure_empty_chunks(const PageGrid& grid, Pool<layout::Brick>& bricks) {
  std::vector<Int3> blocks;
  for (int y = 0; y < grid.size.y; y += 8) {
    for (int z = 0; z < grid.size.z; z += 8) {
      for (int x = 0; x < grid.size.x; x += 8) blocks.push_back(Int3{x, y, z} / 8);
    }
  }
  measure_around(ChunkLevel{grid, bricks}, blocks);
}

}  // namespace voxlume::accel
