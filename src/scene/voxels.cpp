#include <voxlume/voxels.hpp>

#include <algorithm>
#include <array>
#include <mutex>
#include <set>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "scene/limits.hpp"
#include "scene/voxel_chunk.hpp"

namespace voxlume {
namespace {

Int3 chunk_of(Int3 cell) { return {cell.x >> 5, cell.y >> 5, cell.z >> 5}; }
std::tuple<int, int, int> key_of(Int3 chunk) { return {chunk.x, chunk.y, chunk.z}; }

/// The number of edited chunks that a grid remembers, beside one for each that it has.
constexpr std::size_t remembered_chunks = 4096;

Bounds bounds_of(Int3 coordinates, const VoxelChunk& chunk) {
  const Double3 corner = Double3(coordinates) * VoxelChunk::side;
  return {corner + chunk.bounds().lower, corner + chunk.bounds().upper};
}

const VoxelChunk& chunk_in(const VoxelGrid::Chunks& chunks, const VoxelGrid::Chunks::key_type& key) {
  static const VoxelChunk nothing;
  const auto found = chunks.find(key);
  return found == chunks.end() ? nothing : *found->second;
}

/// Whether a part of `whole` has drawn back from one of its sides.
bool retreats(const Bounds& whole, const Bounds& before, const Bounds& after) {
  for (int axis = 0; axis < 3; ++axis) {
    if (before.lower[axis] == whole.lower[axis] && after.lower[axis] > before.lower[axis]) return true;
    if (before.upper[axis] == whole.upper[axis] && after.upper[axis] < before.upper[axis]) return true;
  }
  return false;
}

}  // namespace

Voxel VoxelGrid::get(Int3 cell) const {
  const auto found = chunks_.find(key_of(chunk_of(cell)));
  return found == chunks_.end() ? Voxel{} : found->second->get(cell);
}

void VoxelGrid::set(Int3 cell, Voxel voxel) { set(std::array{PlacedVoxel{cell, voxel}}); }

void VoxelGrid::set(std::span<const PlacedVoxel> edits) {
  std::map<std::tuple<int, int, int>, std::size_t> slots;
  std::vector<Int3> coordinates;
  std::vector<std::vector<const PlacedVoxel*>> groups;
  std::size_t slot = 0;
  for (const PlacedVoxel& edit : edits) {
    const Int3 chunk = chunk_of(edit.cell);
    if (groups.empty() || coordinates[slot] != chunk) {
      slot = slots.try_emplace(key_of(chunk), groups.size()).first->second;
      if (slot == groups.size()) {
        coordinates.push_back(chunk);
        groups.emplace_back();
      }
    }
    groups[slot].push_back(&edit);
  }
  edit_chunks(coordinates, [&](std::size_t i, const VoxelChunk& chunk) {
    std::array<std::vector<const PlacedVoxel*>, VoxelChunk::brick_count> by_brick;
    for (const PlacedVoxel* edit : groups[i]) by_brick[VoxelChunk::brick_index(edit->cell)].push_back(edit);
    return chunk.edited([&](int brick) { return !by_brick[brick].empty(); },
                        [&](int brick, VoxelChunk::Brick& cells) {
                          for (const PlacedVoxel* edit : by_brick[brick]) {
                            cells[VoxelChunk::cell_index(edit->cell)] = edit->voxel;
                          }
                        });
  });
}

void VoxelGrid::fill(Int3 lower, Int3 upper, const std::function<Voxel(Int3)>& voxel_at) {
  if (lower.x >= upper.x || lower.y >= upper.y || lower.z >= upper.z) return;
  const Int3 last = upper - Int3{1, 1, 1}, from = chunk_of(lower), to = chunk_of(last);
  const Double3 span = Double3(to - from) + Double3{1, 1, 1};
  if (span.x * span.y * span.z > limits::grid_chunks) {
    fail("a box of voxels may cover at most {} chunks of 32x32x32", limits::grid_chunks);
  }
  std::vector<Int3> coordinates;
  for (int x = from.x; x <= to.x; ++x) {
    for (int y = from.y; y <= to.y; ++y) {
      for (int z = from.z; z <= to.z; ++z) coordinates.push_back({x, y, z});
    }
  }
  const auto overlaps = [&](Int3 a, Int3 b) { return max(b, lower) == b && min(a, last) == a; };
  edit_chunks(coordinates, [&](std::size_t i, const VoxelChunk& chunk) {
    const auto place = [&](int brick, int cell) {
      return coordinates[i] * VoxelChunk::side + VoxelChunk::cell_at(brick, cell);
    };
    return chunk.edited([&](int brick) { return overlaps(place(brick, 0), place(brick, 63)); },
                        [&](int brick, VoxelChunk::Brick& cells) {
                          for (int cell = 0; cell < VoxelChunk::brick_cells; ++cell) {
                            const Int3 at = place(brick, cell);
                            if (overlaps(at, at)) cells[cell] = voxel_at(at);
                          }
                        });
  });
}

void VoxelGrid::edit_chunks(std::span<const Int3> coordinates,
                            const std::function<VoxelChunk(std::size_t, const VoxelChunk&)>& edit) {
  std::vector<std::shared_ptr<const VoxelChunk>> results(coordinates.size());
  // Most of a terrain is solid rock, which is kept once.
  std::map<std::uint32_t, std::shared_ptr<const VoxelChunk>> solids;
  std::mutex mutex;
  parallel_for(coordinates.size(), 1, [&](std::size_t i) {
    const auto key = key_of(coordinates[i]);
    const VoxelChunk& current = chunk_in(chunks_, key);
    VoxelChunk chunk = edit(i, current);
    if (std::ranges::equal(chunk.words(), current.words())) return;
    results[i] = std::make_shared<VoxelChunk>(std::move(chunk));
    if (!results[i]->is_one_block()) return;
    const std::scoped_lock lock(mutex);
    results[i] = solids.try_emplace(results[i]->kinds()[0], results[i]).first->second;
  });
  Chunks changed;
  for (std::size_t i = 0; i < coordinates.size(); ++i) {
    if (results[i]) changed.emplace_hint(changed.end(), key_of(coordinates[i]), std::move(results[i]));
  }
  put(changed);
}

void VoxelGrid::put(const Chunks& chunks) {
  bounds_ = bounds();
  bool shrinks = false;
  for (const auto& [key, chunk] : chunks) {
    const Bounds box = chunk ? bounds_of(chunk_at(key), *chunk) : Bounds{};
    shrinks = shrinks || retreats(bounds_, bounds_of(chunk_at(key), chunk_in(chunks_, key)), box);
    bounds_.extend(box);
    if (box.empty()) {
      chunks_.erase(key);
    } else {
      chunks_[key] = chunk;
    }
    journal_.note(key, remembered_chunks + chunks_.size());
  }
  if (!shrinks) return;
  bounds_ = {};
  for (const auto& [key, chunk] : chunks_) bounds_.extend(bounds_of(chunk_at(key), *chunk));
}

std::uint64_t VoxelGrid::count() const {
  std::uint64_t total = 0;
  for (const auto& [key, chunk] : chunks_) total += chunk->count();
  return total;
}

Bounds VoxelGrid::bounds() const { return chunks_.empty() ? Bounds{} : bounds_; }

std::size_t VoxelGrid::memory_bytes() const {
  std::size_t total = 0;
  std::set<const VoxelChunk*> solids;
  for (const auto& [key, chunk] : chunks_) {
    if (!chunk->is_one_block() || solids.insert(chunk.get()).second)
      total += sizeof(VoxelChunk) + chunk->words().size_bytes();
  }
  return total;
}

}  // namespace voxlume
