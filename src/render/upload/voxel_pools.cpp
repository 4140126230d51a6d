#include "render/upload/voxel_pools.hpp"

#include <algorithm>
#include <cstring>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "scene/voxel_chunk.hpp"

namespace voxlume::render {
namespace {

constexpr Int3 one{1, 1, 1};

std::size_t volume(Int3 size) { return static_cast<std::size_t>(size.x) * size.y * size.z; }

/// All full chunks share their bricks.
bool needs_bricks(const VoxelChunk& chunk) {
  return chunk.count() < VoxelChunk::brick_count * VoxelChunk::brick_cells;
}

/// In words, with some to spare for small edits.
std::size_t room_for(const VoxelChunk& chunk) { return (chunk.words().size() / 128 + 1) * 128; }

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

/// Makes the box of pages hold these cells, and returns whether it had to change. A side that is outgrown
/// moves farther than it must, so that this is seldom.
bool fit_box(const Bounds& cells, StoredGrid& stored) {
  if (cells.empty()) return false;
  const Int3 old_lower = stored.first_chunk, old_upper = old_lower + stored.size;
  Int3 lower, upper;
  for (int axis = 0; axis < 3; ++axis) {
    lower[axis] = static_cast<int>(std::floor(cells.lower[axis] / VoxelChunk::side));
    upper[axis] = static_cast<int>(std::ceil(cells.upper[axis] / VoxelChunk::side));
  }
  if (min(lower, old_lower) == old_lower && max(upper, old_upper) == old_upper) return false;
  for (int axis = 0; axis < 3 && stored.pages.size > 0; ++axis) {
    const int margin = (upper[axis] - lower[axis]) / 8;
    lower[axis] -= lower[axis] < old_lower[axis] ? margin : std::min(margin, lower[axis] - old_lower[axis]);
    upper[axis] += upper[axis] > old_upper[axis] ? margin : std::min(margin, old_upper[axis] - upper[axis]);
  }
  stored.first_chunk = lower;
  stored.size = upper - lower;
  return true;
}

accel::ChunkBox box_around(std::span<const Int3> places) {
  accel::ChunkBox box{places[0], places[0]};
  for (const Int3 place : places) box = {min(box.lower, place), max(box.upper, place)};
  return box;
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
  std::vector<Bounds> cells(keys.size());
  parallel_for(keys.size(), 64, [&](std::size_t i) {
    const auto found = stored.chunks.find(keys[i]);
    const auto before = found != stored.chunks.end() ? found->second.chunk : nullptr,
               after = chunk_in(grid, keys[i]);
    cells[i] =
        Transform::translate(Double3(chunk_at(keys[i])) * VoxelChunk::side)
            .bounds(before && after ? before->difference(*after) : (before ? before : after)->bounds());
  });
  stored.revision = grid.journal().revision();
  const bool outgrown = fit_box(grid.bounds(), stored);
  make_rooms(grid, keys, stored, outgrown ? volume(stored.size) : 0);
  if (outgrown) lay_pages(stored);
  if (words.size() + pages.size() > INT32_MAX) fail("the scene has too many voxels");
  std::vector<char> reshaped(keys.size());
  parallel_for(keys.size(), 4,
               [&](std::size_t i) { reshaped[i] = write(stored.chunks.at(keys[i])) ? 1 : 0; });

  const accel::PageGrid table{stored.size, pages.span().subspan(stored.pages.first, volume(stored.size))};
  if (outgrown) {
    accel::measure_empty_bricks(table, {{}, table.size - one}, bricks);
    accel::measure_empty_chunks(table, {{}, table.size - one}, bricks);
    return {keys, cells};
  }
  std::vector<Int3> with_new_bricks, come_or_gone;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const Int3 place = chunk_at(keys[i]) - stored.first_chunk;
    const layout::Page before = table[place];
    point_to(stored, place, stored.chunks.at(keys[i]));
    if (reshaped[i] != 0 || table[place] != before) with_new_bricks.push_back(place);
    if ((table[place] < 0) != (before < 0)) come_or_gone.push_back(place);
  }
  if (!with_new_bricks.empty()) repair(table, with_new_bricks);
  if (!come_or_gone.empty()) accel::measure_empty_chunks(table, box_around(come_or_gone), bricks);
  return {keys, cells};
}

void VoxelPools::make_rooms(const VoxelGrid& grid, std::span<const ChunkKey> keys, StoredGrid& stored,
                            std::size_t more_bricks) {
  std::vector<StoredGrid::Chunk*> filled;
  std::size_t more_words = 0;
  for (const ChunkKey& key : keys) {
    StoredGrid::Chunk& slot = stored.chunks[key];
    slot.chunk = chunk_in(grid, key);
    if (!slot.chunk) continue;
    filled.push_back(&slot);
    if (slot.words.size == 0) more_words += room_for(*slot.chunk);
    if (slot.bricks.size == 0 && needs_bricks(*slot.chunk)) more_bricks += layout::bricks_per_chunk;
  }
  words.reserve(more_words);
  bricks.reserve(more_bricks);
  for (StoredGrid::Chunk* slot : filled) {
    words.fit(slot->words, room_for(*slot->chunk));
    if (needs_bricks(*slot->chunk)) bricks.fit(slot->bricks, layout::bricks_per_chunk);
  }
}

void VoxelPools::lay_pages(StoredGrid& stored) {
  const std::size_t count = volume(stored.size);
  bricks.fit(stored.empties, count);
  const std::span<layout::Page> table = pages.fit(stored.pages, count);
  chunk_starts.grow_to(pages.size());
  std::ranges::fill(chunk_starts.fit(stored.pages, count), 0);
  for (std::size_t i = 0; i < count; ++i) table[i] = ~static_cast<layout::Page>(stored.empties.first + i);
  for (const auto& [key, chunk] : stored.chunks) {
    if (chunk.chunk) point_to(stored, chunk_at(key) - stored.first_chunk, chunk);
  }
}

void VoxelPools::point_to(const StoredGrid& stored, Int3 place, const StoredGrid::Chunk& chunk) {
  const std::size_t index = accel::PageGrid{stored.size, {}}.index(place);
  chunk_starts.edit(stored.pages.first + index) =
      static_cast<std::int32_t>(chunk.chunk ? chunk.words.first : 0);
  pages.edit(stored.pages.first + index) =
      static_cast<layout::Page>(!chunk.chunk                 ? ~(stored.empties.first + index)
                                : needs_bricks(*chunk.chunk) ? chunk.bricks.first
                                                             : 0);
}

/// Returns whether some brick has become empty or ceased to be.
bool VoxelPools::write(const StoredGrid::Chunk& chunk) const {
  if (!chunk.chunk) return false;
  const auto cells = chunk.chunk->words();
  std::memcpy(&words[chunk.words.first], cells.data(), cells.size_bytes());
  bool reshaped = false;
  for (int brick = 0; brick < layout::bricks_per_chunk && needs_bricks(*chunk.chunk); ++brick) {
    const std::uint64_t occupied = chunk.chunk->occupancy(brick);
    auto& halves = bricks[chunk.bricks.first + brick].occupied;
    reshaped = reshaped || (occupied == 0) != ((halves[0] | halves[1]) == 0);
    halves[0] = static_cast<std::uint32_t>(occupied);
    halves[1] = static_cast<std::uint32_t>(occupied >> 32);
  }
  return reshaped;
}

/// Around each of these chunks, or all at once if they lie together.
void VoxelPools::repair(const accel::PageGrid& grid, std::span<const Int3> places) {
  const accel::ChunkBox all = box_around(places);
  if (volume(all.upper - all.lower + one * 3) <= 27 * places.size())
    return accel::measure_empty_bricks(grid, all, bricks);
  for (const Int3 place : places) accel::measure_empty_bricks(grid, {place, place}, bricks);
}

}  // namespace voxlume::render
