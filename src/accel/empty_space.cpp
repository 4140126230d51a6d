#include "accel/empty_space.hpp"

#include <array>
#include <vector>

#include "base/parallel.hpp"

namespace voxlume::accel {
namespace {

Int3 direction_of(int octant) { return {octant & 1 ? -1 : 1, octant & 2 ? -1 : 1, octant & 4 ? -1 : 1}; }
Int3 corner_offset(int corner) { return {corner & 1, corner >> 1 & 1, corner >> 2}; }

/// A cube is one larger than the smallest of the seven that start beside its first chunk.
void measure_pages(const PageGrid& grid, int octant) {
  constexpr int largest = 1024;
  const Int3 step = direction_of(octant);
  const auto from_far_end = [&](int axis, int i) { return step[axis] > 0 ? grid.size[axis] - 1 - i : i; };
  for (int y = 0; y < grid.size.y; ++y) {
    for (int z = 0; z < grid.size.z; ++z) {
      for (int x = 0; x < grid.size.x; ++x) {
        const Int3 chunk{from_far_end(0, x), from_far_end(1, y), from_far_end(2, z)};
        if (grid[chunk].entries[octant] >= 0) continue;
        int smallest = largest - 1;
        for (int corner = 1; corner < 8; ++corner) {
          const Int3 next = chunk + corner_offset(corner) * step;
          if (grid.contains(next)) smallest = std::min(smallest, std::max(-grid[next].entries[octant], 0));
        }
        grid[chunk].entries[octant] = -(smallest + 1);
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
  Neighbourhood(const PageGrid& grid, std::span<const ChunkBits> empty, Int3 chunk, int octant) {
    const int flip_y = octant & 2 ? 7 : 0, flip_z = octant & 4 ? 7 : 0;
    for (int corner = 0; corner < 8; ++corner) {
      const Int3 offset = corner_offset(corner), at = chunk + offset * direction_of(octant);
      const int place = grid.contains(at) ? grid[at].entries[0] : -1;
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

void measure_bricks(Neighbourhood boxes, int octant, std::span<layout::Brick> bricks) {
  constexpr int largest = 9;  // What the neighbourhood can vouch for.
  std::array<std::uint64_t, 64> sizes{};
  for (int size = 1; size <= largest; ++size) {
    for (int i = 0; i < 64; ++i) sizes[i] += boxes.row(i >> 3, i & 7) * 0x11;
    boxes.grow_wider();
    boxes.grow_taller();
  }
  const int flip = (octant & 1 ? 7 : 0) | (octant & 4 ? 7 << 3 : 0) | (octant & 2 ? 7 << 6 : 0);
  for (int i = 0; i < layout::bricks_per_chunk; ++i)
    bricks[i ^ flip].clear[octant] = sizes[i >> 3] >> 8 * (i & 7);
}

}  // namespace

void measure_empty_space(const PageGrid& grid, std::span<layout::Brick> bricks) {
  const auto bricks_of = [&](std::size_t place) {
    return bricks.subspan(place * layout::bricks_per_chunk, layout::bricks_per_chunk);
  };
  std::vector<Int3> chunks;
  for (int i = 0; i < std::ssize(grid.pages); ++i) {
    if (grid.pages[i].entries[0] >= 0)
      chunks.push_back({i % grid.size.x, i / grid.size.x / grid.size.z, i / grid.size.x % grid.size.z});
  }
  std::vector<ChunkBits> empty(chunks.size());
  parallel_for(chunks.size(), 16, [&](std::size_t place) { empty[place] = empty_bricks(bricks_of(place)); });
  parallel_for(chunks.size(), 4, [&](std::size_t i) {
    for (int octant = 0; octant < 8; ++octant) {
      measure_bricks({grid, empty, chunks[i], octant}, octant, bricks_of(grid[chunks[i]].entries[0]));
    }
  });
  for (int octant = 0; octant < 8; ++octant) measure_pages(grid, octant);
}

}  // namespace voxlume::accel
