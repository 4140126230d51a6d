#include "accel/empty_space.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "base/parallel.hpp"

namespace voxlume::accel {
namespace {

Int3 direction_of(int octant) { return {octant & 1 ? -1 : 1, octant & 2 ? -1 : 1, octant & 4 ? -1 : 1}; }
Int3 corner_offset(int corner) { return {corner & 1, corner >> 1 & 1, corner >> 2}; }

/// The side of the largest box of empty chunks.
constexpr int largest_cube = 15;

/// Grown by `margin` chunks, as far as the grid goes.
ChunkBox widened(const PageGrid& grid, const ChunkBox& box, int margin) {
  const Int3 one{1, 1, 1};
  return {max(box.lower - one * margin, {}), min(box.upper + one * margin, grid.size - one)};
}

/// A cube is one larger than the smallest of the seven that start beside its first chunk.
void measure_cubes(const PageGrid& grid, const ChunkBox& changed, int octant,
                   std::span<layout::Brick> bricks) {
  const Int3 step = direction_of(octant);
  const ChunkBox around = widened(grid, changed, largest_cube);
  Int3 far_end, size;
  for (int axis = 0; axis < 3; ++axis) {
    far_end[axis] = (step[axis] > 0 ? changed.upper : changed.lower)[axis];
    size[axis] = std::abs(far_end[axis] - (step[axis] > 0 ? around.lower : around.upper)[axis]) + 1;
  }
  for (int y = 0; y < size.y; ++y) {
    for (int z = 0; z < size.z; ++z) {
      for (int x = 0; x < size.x; ++x) {
        const Int3 chunk = far_end - Int3{x, y, z} * step;
        if (grid[chunk] >= 0) continue;
        int smallest = largest_cube - 1;
        for (int corner = 1; corner < 8; ++corner) {
          const Int3 next = chunk + corner_offset(corner) * step;
          if (!grid.contains(next)) continue;
          smallest = std::min(smallest, grid[next] >= 0 ? 0 : bricks[~grid[next]].clear[octant] & 15);
        }
        bricks[~grid[chunk]].clear[octant] = (smallest + 1) * 0x11;
      }
    }
  }
}

/// A bit for each brick of a chunk: [y][z], bit x.
using ChunkBits = std::array<std::array<std::uint8_t, 8>, 8>;

ChunkBits empty_bricks(std::span<const layout::Brick> bricks) {
  ChunkBits bits{};
  for (int i = 0; i < layout::bricks_per_chunk; ++i) {
    bits[i >> 6][i >> 3 & 7] |= ((bricks[i].occupied[0] | bricks[i].occupied[1]) == 0 ? 1 : 0) << (i & 7);
  }
  return bits;
}

/// The bricks of a chunk and of the seven chunks ahead of it in one octant, mirrored so that ahead is up each
/// axis. A bit is set while the box that starts at its brick is empty; the boxes all grow together.
class Neighbourhood {
 public:
  Neighbourhood(const PageGrid& grid, std::span<const ChunkBits> empty, std::span<const int> places,
                Int3 chunk, int octant) {
    const int flip_y = octant & 2 ? 7 : 0, flip_z = octant & 4 ? 7 : 0;
    for (int corner = 0; corner < 8; ++corner) {
      const Int3 offset = corner_offset(corner), at = chunk + offset * direction_of(octant);
      const int place = grid.contains(at) ? places[grid.index(at)] : -1;
      for (int y = 0; y < 8; ++y) {
        for (int z = 0; z < 8; ++z) {
          const unsigned row = place < 0 ? 255 : empty[place][y ^ flip_y][z ^ flip_z];
          rows_[(y + 8 * offset.y) * 16 + z + 8 * offset.z] |= (octant & 1 ? reversed(row) : row)
                                                               << 8 * offset.x;
        }
      }
    }
  }

  void grow_wider() {
    for (int i = 0; i < 256; ++i) rows_[i] &= rows_[i + 1];
    for (int i = 0; i < 256; ++i) rows_[i] &= rows_[i] >> 1;
  }
  void grow_taller() {
    for (int i = 0; i < 256; ++i) rows_[i] &= rows_[i + 16];
  }

  [[nodiscard]] bool any_empty() const {
    unsigned bits = 0;
    for (int i = 0; i < 128; ++i) bits |= (i & 8) == 0 ? rows_[i] : 0;
    return (bits & 255) != 0;
  }

  /// Row (y, z) of the first chunk, with a byte for each brick that is 1 where its box is empty.
  [[nodiscard]] std::uint64_t row(int y, int z) const {
    const std::uint64_t spread = (rows_[y * 16 + z] & 255) * 0x0101010101010101ull & 0x8040201008040201;
    return (spread + 0x7f7f7f7f7f7f7f7f) >> 7 & 0x0101010101010101;
  }

 private:
  static unsigned reversed(unsigned byte) {
    return (byte * 0x80200802ull & 0x0884422110) * 0x0101010101 >> 32 & 255;
  }

  std::array<std::uint16_t, 256 + 16> rows_{};
};

/// The widths and heights to try. A neighbourhood can vouch for up to nine bricks.
constexpr std::array<int, 6> sizes{1, 2, 3, 4, 6, 9};

/// How far typical rays get in a box: some skim along, some climb.
double worth(int width, int height) {
  double reach = 0;
  for (const double slope : {0.3, 1.0, 2.0}) reach += std::log(std::min(width - 0.5, (height - 0.5) / slope));
  return reach;
}

/// Every box as `Brick::clear` holds it, from the least worth to the most.
const std::vector<std::uint8_t>& ranked_boxes() {
  static const std::vector<std::uint8_t> ranked = [] {
    std::vector<std::uint8_t> boxes;
    for (const int height : sizes) {
      for (const int width : sizes) boxes.push_back(width | height << 4);
    }
    std::ranges::stable_sort(boxes, {}, [](std::uint8_t box) { return worth(box & 15, box >> 4); });
    return boxes;
  }();
  return ranked;
}

void measure_bricks(Neighbourhood tall, int octant, std::span<layout::Brick> bricks) {
  const std::vector<std::uint8_t>& ranked = ranked_boxes();
  std::array<std::uint8_t, layout::bricks_per_chunk> best{};
  for (int height = 1; height <= sizes.back() && tall.any_empty(); ++height, tall.grow_taller()) {
    if (std::ranges::count(sizes, height) == 0) continue;
    Neighbourhood wide = tall;
    for (int width = 1; width <= sizes.back() && wide.any_empty(); ++width, wide.grow_wider()) {
      const std::size_t rank = std::ranges::find(ranked, width | height << 4) - ranked.begin();
      if (rank == ranked.size()) continue;
      std::array<std::uint64_t, 64> rows;  // NOLINT(*-member-init)
      for (int i = 0; i < 64; ++i) rows[i] = wide.row(i >> 3, i & 7) * rank;
      const auto ranks = std::bit_cast<decltype(best)>(rows);
      for (std::size_t i = 0; i < best.size(); ++i) best[i] = std::max(best[i], ranks[i]);
    }
  }
  const int flip = (octant & 1 ? 7 : 0) | (octant & 4 ? 7 << 3 : 0) | (octant & 2 ? 7 << 6 : 0);
  for (int i = 0; i < layout::bricks_per_chunk; ++i) bricks[i ^ flip].clear[octant] = ranked[best[i]];
}

}  // namespace

void measure_empty_bricks(const PageGrid& grid, const ChunkBox& changed, Pool<layout::Brick>& bricks) {
  const ChunkBox measured = widened(grid, changed, 1), seen = widened(grid, changed, 2);
  const PageGrid part{seen.upper - seen.lower + Int3{1, 1, 1}, {}};
  std::vector<Int3> chunks;
  std::vector<int> places(static_cast<std::size_t>(part.size.x) * part.size.y * part.size.z, -1);
  for (int i = 0; i < std::ssize(places); ++i) {
    const Int3 chunk =
        seen.lower + Int3{i % part.size.x, i / part.size.x / part.size.z, i / part.size.x % part.size.z};
    if (grid[chunk] < 0) continue;
    places[i] = static_cast<int>(chunks.size());
    chunks.push_back(chunk);
  }
  const auto bricks_of = [&](Int3 chunk) {
    return bricks.span().subspan(grid[chunk], layout::bricks_per_chunk);
  };
  std::vector<ChunkBits> empty(chunks.size());
  parallel_for(chunks.size(), 16, [&](std::size_t i) { empty[i] = empty_bricks(bricks_of(chunks[i])); });
  std::erase_if(chunks, [&](const Int3& chunk) {
    return empty[&chunk - chunks.data()] == ChunkBits{} ||
           min(max(chunk, measured.lower), measured.upper) != chunk;
  });
  parallel_for(chunks.size(), 4, [&](std::size_t i) {
    for (int octant = 0; octant < 8; ++octant) {
      const Int3 ahead = chunks[i] + direction_of(octant), lower = max(min(chunks[i], ahead), changed.lower);
      const bool sees_change = min(min(max(chunks[i], ahead), changed.upper), lower) == lower;
      if (sees_change)
        measure_bricks({part, empty, places, chunks[i] - seen.lower, octant}, octant, bricks_of(chunks[i]));
    }
  });
  for (const Int3 chunk : chunks)
    bricks.touch({static_cast<std::size_t>(grid[chunk]), layout::bricks_per_chunk});
}

void measure_empty_chunks(const PageGrid& grid, const ChunkBox& changed, Pool<layout::Brick>& bricks) {
  for (int octant = 0; octant < 8; ++octant) measure_cubes(grid, changed, octant, bricks.span());
  const auto [lower, upper] = widened(grid, changed, largest_cube);
  for (int y = lower.y; y <= upper.y; ++y) {
    for (int z = lower.z; z <= upper.z; ++z) {
      for (int x = lower.x; x <= upper.x; ++x) {
        if (const layout::Page page = grid[{x, y, z}]; page < 0)
          bricks.touch({static_cast<std::size_t>(~page), 1});
      }
    }
  }
}

}  // namespace voxlume::accel
