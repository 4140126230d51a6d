#include "scene/voxel_chunk.hpp"

#include <algorithm>
#include <bit>

namespace voxlume {
namespace {

constexpr std::uint32_t offset_of(std::uint32_t header) { return header >> 4; }
constexpr std::uint32_t bits_of(std::uint32_t header) { return header & 15; }

/// The cells of a brick in its first layer along x, y and z, and the shift from one layer to the next.
constexpr std::array<std::uint64_t, 3> first_layer{0x1111111111111111, 0xffff, 0x000f000f000f000f};
constexpr std::array<int, 3> layer_shift{1, 16, 4};

}  // namespace

VoxelChunk::VoxelChunk() : words_(2 * std::size_t{brick_count}) {
  for (int brick = 0; brick < brick_count; ++brick) words_[brick] = (brick_count + brick) << 4;
}

VoxelChunk VoxelChunk::edited(const std::function<bool(int)>& touches,
                              const std::function<void(int, Brick&)>& edit) const {
  VoxelChunk result;
  result.words_.resize(brick_count);
  for (int brick = 0; brick < brick_count; ++brick) {
    if (touches(brick)) {
      Brick cells;
      for (int cell = 0; cell < brick_cells; ++cell) cells[cell] = get(brick, cell);
      edit(brick, cells);
      result.append(brick, cells);
    } else {
      result.words_[brick] = result.words_.size() << 4 | bits_of(words_[brick]);
      for (const std::uint32_t word : brick_words(brick)) result.words_.push_back(word);
    }
  }
  result.words_.shrink_to_fit();
  result.measure();
  return result;
}

Voxel VoxelChunk::get(int brick, int cell) const {
  const std::uint32_t offset = offset_of(words_[brick]), bits = bits_of(words_[brick]), at = cell * bits;
  const std::uint32_t index = words_[offset + at / 32] >> at % 32 & ((1u << bits) - 1);
  return {words_[offset + 2 * bits + index]};
}

std::span<const std::uint32_t> VoxelChunk::brick_words(int brick) const {
  const std::size_t begin = offset_of(words_[brick]);
  const std::size_t end = brick + 1 < brick_count ? offset_of(words_[brick + 1]) : words_.size();
  return words().subspan(begin, end - begin);
}

std::span<const std::uint32_t> VoxelChunk::palette(int brick) const {
  return brick_words(brick).subspan(std::size_t{2} * bits_of(words_[brick]));
}

std::uint64_t VoxelChunk::occupancy(int brick) const {
  const auto voxels = palette(brick);
  const auto air = static_cast<std::uint32_t>(std::ranges::find(voxels, 0u) - voxels.begin());
  if (air == voxels.size()) return ~std::uint64_t{0};
  const std::uint32_t *indices = &words_[offset_of(words_[brick])], bits = bits_of(words_[brick]);
  if (bits == 0) return 0;
  if (bits == 1) return (indices[0] | std::uint64_t{indices[1]} << 32) ^ -std::uint64_t{air};
  std::uint64_t mask = 0;
  for (std::uint32_t cell = 0, at = 0; cell < brick_cells; ++cell, at += bits)
    mask |= std::uint64_t{(indices[at / 32] >> at % 32 & ((1u << bits) - 1)) != air} << cell;
  return mask;
}

Bounds VoxelChunk::difference(const VoxelChunk& other) const {
  Bounds box;
  for (int brick = 0; brick < brick_count; ++brick) {
    if (std::ranges::equal(brick_words(brick), other.brick_words(brick))) continue;
    for (int cell = 0; cell < brick_cells; ++cell) {
      const Double3 corner(cell_at(brick, cell));
      if (get(brick, cell) != other.get(brick, cell)) box.extend({corner, corner + Double3{1, 1, 1}});
    }
  }
  return box;
}

void VoxelChunk::append(int brick, const Brick& cells) {
  Brick distinct;
  std::array<std::uint32_t, brick_cells> indices{};
  std::uint32_t size = 0;
  for (int cell = 0; cell < brick_cells; ++cell) {
    indices[cell] = std::find(distinct.begin(), distinct.begin() + size, cells[cell]) - distinct.begin();
    if (indices[cell] == size) distinct[size++] = cells[cell];
  }
  const std::uint32_t bits = size == 1 ? 0 : std::bit_ceil<std::uint32_t>(std::bit_width(size - 1));
  const std::uint32_t offset = words_.size();
  words_[brick] = offset << 4 | bits;
  words_.resize(offset + 2 * bits);
  for (std::uint32_t cell = 0; cell < brick_cells && bits > 0; ++cell) {
    words_[offset + cell * bits / 32] |= indices[cell] << cell * bits % 32;
  }
  for (std::uint32_t i = 0; i < size; ++i) words_.push_back(distinct[i].bits);
}

void VoxelChunk::measure() {
  std::array<std::uint32_t, 3> layers{};  // For each axis, a bit for each layer of cells that holds a voxel.
  for (int brick = 0; brick < brick_count; ++brick) {
    const std::uint64_t mask = occupancy(brick);
    if (mask == 0) continue;
    count_ += std::popcount(mask);
    for (const std::uint32_t bits : palette(brick)) {
      const std::uint32_t kind = bits >> 24 == 1 ? Voxel::color_flag : bits;
      const auto place = std::ranges::lower_bound(kinds_, kind);
      if (kind != 0 && (place == kinds_.end() || *place != kind)) kinds_.insert(place, kind);
    }
    for (int axis = 0; axis < 3; ++axis) {
      for (int layer = 0; layer < 4; ++layer) {
        const bool used = (mask >> layer * layer_shift[axis] & first_layer[axis]) != 0;
        layers[axis] |= std::uint32_t{used} << (cell_at(brick, 0)[axis] + layer);
      }
    }
  }
  for (int axis = 0; axis < 3 && count_ > 0; ++axis) {
    bounds_.lower[axis] = std::countr_zero(layers[axis]);
    bounds_.upper[axis] = std::bit_width(layers[axis]);
  }
}

}  // namespace voxlume
