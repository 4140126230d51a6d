#include "render/upload/voxel_pools.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "scene/voxel_chunk.hpp"

namespace voxlume::render {
namespace {

std::size_t volume(Int3 size) { return static_cast<std::size_t>(size.x) * size.y * size.z; }

std::size_t index_of(const StoredGrid& stored, Int3 place) {
  return stored.pages.first + accel::PageGrid{stored.size, {}}.index(place);
}

/// All full chunks share their bricks.
bool needs_bricks(const VoxelChunk* chunk) { return chunk != nullptr && !chunk->is_full(); }

/// In words, with some to spare for small edits. Chunks of a single block type share theirs.
std::size_t room_for(const VoxelChunk* chunk) {
  return chunk == nullptr || chunk->is_one_block() ? 0 : (chunk->words().size() / 128 + 1) * 128;
}

std::shared_ptr<const VoxelChunk> chunk_in(const VoxelGrid& grid, const ChunkKey& key) {
  const auto found = grid.chunks().find(key);
  return found != grid.chunks().end() ? found->second : nullptr;
}

/// A grid that has taken another's place may still share chunks with it.
std::vector<ChunkKey> changed_chunks(const VoxelGrid& grid, const StoredGrid& stored) {
  std::optional<std::vector<ChunkKey>> keys = grid.journal().since(stored.revision);
  if (!keys) {
    keys.emplace();
    for (const auto& [key, chunk] : grid.chunks()) keys->push_back(key);
    for (const auto& [key, chunk] : stored.chunks) {
      if (!grid.chunks().contains(key)) keys->push_back(key);
    }
  }
  std::erase_if(*keys, [&](const ChunkKey& key) {
    const auto found = stored.chunks.find(key);
    return chunk_in(grid, key) == (found != stored.chunks.end() ? found->second.chunk : nullptr);
  });
  return std::move(*keys);
}

Bounds difference(const ChunkKey& key, const VoxelChunk* a, const VoxelChunk* b) {
  const Bounds cells = a == nullptr ? b->bounds() : b == nullptr ? a->bounds() : a->difference(*b);
  return Transform::translate(Double3(chunk_at(key)) * VoxelChunk::side).bounds(cells);
}

/// Makes the box of pages hold these cells and not far more, and returns whether it had to change. A side
/// that is outgrown moves farther than it must, so that this is seldom.
bool fit_box(const Bounds& cells, StoredGrid& stored) {
  if (cells.empty()) return std::exchange(stored.size, {}) != Int3{};
  const Int3 old_lower = stored.first_chunk, old_upper = old_lower + stored.size;
  Int3 lower, upper;
  for (int axis = 0; axis < 3; ++axis) {
    lower[axis] = static_cast<int>(std::floor(cells.lower[axis] / VoxelChunk::side));
    upper[axis] = static_cast<int>(std::ceil(cells.upper[axis] / VoxelChunk::side));
  }
  if (min(lower, old_lower) == old_lower && max(upper, old_upper) == old_upper &&
      volume(stored.size) <= 4 * volume(upper - lower) + 512)
    return false;
  for (int axis = 0; axis < 3 && stored.pages.size > 0; ++axis) {
    const int margin = (upper[axis] - lower[axis]) / 8;
    lower[axis] -= lower[axis] < old_lower[axis] ? margin : std::min(margin, lower[axis] - old_lower[axis]);
    upper[axis] += upper[axis] > old_upper[axis] ? margin : std::min(margin, old_upper[axis] - upper[axis]);
    lower[axis] = std::max(lower[axis], INT32_MIN / VoxelChunk::side);
  }
  stored.first_chunk = lower;
  stored.size = upper - lower;
  return true;
}

}  // namespace

// The pools start with the words of an empty chunk and the bricks of a full one.
VoxelPools::VoxelPools() : bricks(layout::bricks_per_chunk) {
  const VoxelChunk nothing;
  words.append(nothing.words().size());
  std::ranges::copy(nothing.words(), words.data());
  std::ranges::fill(bricks.span(), layout::Brick{{~0u, ~0u}, {}});
}

VoxelPools::Changed VoxelPools::store(const VoxelGrid& grid, StoredGrid& stored) {
  std::vector<ChunkKey> keys = changed_chunks(grid, stored);
  stored.revision = grid.journal().revision();
  if (keys.empty()) return {};
  std::vector<Exchange> exchanges;
  for (const ChunkKey& key : keys) {
    StoredGrid::Chunk& slot = stored.chunks[key];
    exchanges.push_back({&slot, std::exchange(slot.chunk, chunk_in(grid, key))});
  }
  const bool new_box = fit_box(grid.bounds(), stored);
  if (new_box) {
    spare_pages_.give_back(stored.pages);
    spare_bricks_.give_back(stored.empties);
  }
  make_rooms(exchanges, new_box ? volume(stored.size) : 0);
  if (new_box) lay_pages(stored);
  if (std::max(words.size() + pages.size(), bricks.size()) > INT32_MAX) fail("the scene has too many voxels");
  std::vector<Bounds> cells(keys.size());
  parallel_for(keys.size(), 64, [&](std::size_t i) {
    write(exchanges[i]);
    cells[i] = difference(keys[i], exchanges[i].before.get(), exchanges[i].slot->chunk.get());
  });

  std::vector<Int3> reshaped, come_or_gone;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const StoredGrid::Chunk& slot = *exchanges[i].slot;
    const Int3 place = chunk_at(keys[i]) - stored.first_chunk;
    if (!new_box) point_to(stored, place, slot);
    if (exchanges[i].reshaped) reshaped.push_back(place);
    if (!slot.chunk || !exchanges[i].before) come_or_gone.push_back(place);
    if (!slot.chunk) stored.chunks.erase(keys[i]);
  }
  const accel::PageGrid table{stored.size, pages.span().subspan(stored.pages.first, stored.pages.size)};
  accel::measure_empty_bricks(table, reshaped, bricks);
  if (new_box) {
    accel::measure_empty_chunks(table, bricks);
  } else {
    accel::measure_empty_chunks(table, come_or_gone, bricks);
  }
  return {std::move(keys), std::move(cells)};
}

/// Rooms are given back first, so that the chunks that come take those of the chunks that go.
void VoxelPools::make_rooms(std::span<const Exchange> exchanges, std::size_t more_bricks) {
  std::size_t more_words = 0;
  for (const Exchange& exchange : exchanges) {
    StoredGrid::Chunk& slot = *exchange.slot;
    const std::size_t room = room_for(slot.chunk.get());
    if (room > slot.words.size || 2 * room < slot.words.size) {
      spare_words_.give_back(slot.words);
      more_words += room;
    }
    if (!needs_bricks(slot.chunk.get())) {
      spare_bricks_.give_back(slot.bricks);
    } else if (slot.bricks.size == 0) {
      more_bricks += layout::bricks_per_chunk;
    }
  }
  spare_words_.expect(words, more_words);
  spare_bricks_.expect(bricks, more_bricks);
  for (const Exchange& exchange : exchanges) {
    StoredGrid::Chunk& slot = *exchange.slot;
    if (slot.chunk && slot.words.size == 0) {
      const std::size_t room = room_for(slot.chunk.get());
      slot.words = room > 0 ? spare_words_.take(words, room) : shared_words(*slot.chunk);
    }
    if (needs_bricks(slot.chunk.get()) && slot.bricks.size == 0)
      slot.bricks = spare_bricks_.take(bricks, layout::bricks_per_chunk);
    words.touch(slot.words);
    bricks.touch(slot.bricks);
  }
}

accel::Room VoxelPools::shared_words(const VoxelChunk& chunk) {
  const auto [found, is_new] = solid_words_.try_emplace(chunk.kinds()[0]);
  if (is_new) {
    found->second = spare_words_.take(words, chunk.words().size()).first;
    std::ranges::copy(chunk.words(), &words[found->second]);
  }
  return {found->second, 0};
}

void VoxelPools::write(Exchange& exchange) const {
  const StoredGrid::Chunk& slot = *exchange.slot;
  const VoxelChunk *before = exchange.before.get(), *after = slot.chunk.get();
  exchange.reshaped = before == nullptr || after == nullptr || needs_bricks(before) != needs_bricks(after);
  if (slot.words.size > 0)
    std::memcpy(&words[slot.words.first], after->words().data(), after->words().size_bytes());
  for (int brick = 0; brick < static_cast<int>(slot.bricks.size); ++brick) {
    const std::uint64_t occupied = after->occupancy(brick);
    auto& halves = bricks[slot.bricks.first + brick].occupied;
    exchange.reshaped = exchange.reshaped || (occupied == 0) != ((halves[0] | halves[1]) == 0);
    halves[0] = static_cast<std::uint32_t>(occupied);
    halves[1] = static_cast<std::uint32_t>(occupied >> 32);
  }
}

void VoxelPools::lay_pages(StoredGrid& stored) {
  const std::size_t count = volume(stored.size);
  if (count == 0) return;
  stored.empties = spare_bricks_.take(bricks, count);
  stored.pages = spare_pages_.take(pages, count);
  chunk_starts.grow_to(pages.size());
  std::ranges::fill(chunk_starts.fit(stored.pages, count), 0);
  for (std::size_t i = 0; i < count; ++i) {
    bricks[stored.empties.first + i] = {};
    pages[stored.pages.first + i] = ~static_cast<layout::Page>(stored.empties.first + i);
  }
  for (const auto& [key, chunk] : stored.chunks) {
    if (!chunk.chunk) continue;
    const std::size_t index = index_of(stored, chunk_at(key) - stored.first_chunk);
    chunk_starts[index] = static_cast<std::int32_t>(chunk.words.first);
    pages[index] = static_cast<layout::Page>(chunk.bricks.first);
  }
}

void VoxelPools::point_to(const StoredGrid& stored, Int3 place, const StoredGrid::Chunk& chunk) {
  const std::size_t index = index_of(stored, place),
                    empty = stored.empties.first + index - stored.pages.first;
  chunk_starts.edit(index) = static_cast<std::int32_t>(chunk.chunk ? chunk.words.first : 0);
  pages.edit(index) = static_cast<layout::Page>(chunk.chunk ? chunk.bricks.first : ~empty);
}

}  // namespace voxlume::render
