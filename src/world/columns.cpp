#include "world/columns.hpp"

#include <algorithm>

#include "base/priority.hpp"
#include "scene/voxel_chunk.hpp"

namespace voxlume {
namespace {

/// Work stops when so many columns are untaken, as the eye may have gone elsewhere by their turn.
constexpr std::size_t most_begun = 32;

static_assert(Column::side == VoxelChunk::side);

}  // namespace

void Column::fill(Int3 from, Int3 to, Voxel voxel) {
  from = max(from, lower_);
  to = min(to, upper_);
  for (int z = from.z; z < to.z && from.y < to.y; ++z) {
    for (int x = from.x; x < to.x; ++x)
      std::fill_n(cells_.begin() + index({x, from.y, z}), to.y - from.y, voxel);
  }
}

VoxelGrid::Chunks chunks_of(const Column& column) {
  static const VoxelChunk nothing;
  const auto [x, z] = column_of(column.lower_);
  VoxelGrid::Chunks chunks;
  for (int bottom = 0; bottom < column.upper_.y; bottom += VoxelChunk::side) {
    // Calls `visit` with each cell of the brick that is in the column, and its voxel.
    const auto each_cell = [&](int brick, const auto& visit) {
      const Int3 corner = column.lower_ + VoxelChunk::cell_at(brick, 0) + Int3{0, bottom, 0};
      const int layers = std::min(4, column.upper_.y - corner.y);
      for (int run = 0; run < 16; ++run) {
        const std::ptrdiff_t first = column.index(corner + VoxelChunk::cell_at(0, run));
        for (int y = 0; y < layers; ++y) visit(run + 16 * y, column.cells_[first + y]);
      }
    };
    VoxelChunk chunk = nothing.edited(
        [&](int brick) {
          std::uint32_t any = 0;
          each_cell(brick, [&](int /*cell*/, Voxel voxel) { any |= voxel.bits; });
          return any != 0;
        },
        [&](int brick, VoxelChunk::Brick& cells) {
          each_cell(brick, [&](int cell, Voxel voxel) { cells[cell] = voxel; });
        });
    if (chunk.count() > 0)
      chunks[{x, bottom / VoxelChunk::side, z}] = std::make_shared<VoxelChunk>(std::move(chunk));
  }
  return chunks;
}

MadeColumn make_column(const Generator& generator, std::int64_t seed, ColumnKey key) {
  Column column(key.first, key.second, generator.height, seed);
  generator.make(column);
  return {key, chunks_of(column)};
}

Workshop::Workshop(const Generator& generator, std::int64_t seed) {
  for (unsigned i = 0; i < std::clamp(std::thread::hardware_concurrency() / 4, 1u, 4u); ++i)
    threads_.emplace_back(
        [this, &generator, seed](const std::stop_token& stop) { work(stop, generator, seed); });
}

void Workshop::order(std::vector<ColumnKey> keys) {
  std::ranges::reverse(keys);
  const std::scoped_lock lock(mutex_);
  std::erase_if(keys, [&](ColumnKey key) { return begun_.contains(key); });
  waiting_ = std::move(keys);
  if (!waiting_.empty()) changed_.notify_all();
}

std::optional<MadeColumn> Workshop::take() {
  const std::scoped_lock lock(mutex_);
  if (ready_.empty()) return std::nullopt;
  Job job = std::move(ready_.front());
  ready_.pop_front();
  begun_.erase(job.column.key);
  if (job.failure) std::rethrow_exception(job.failure);
  return std::move(job.column);
}

void Workshop::work(const std::stop_token& stop, const Generator& generator, std::int64_t seed) {
  lower_thread_priority();
  std::unique_lock lock(mutex_);
  const auto has_work = [&] { return !waiting_.empty() && begun_.size() < most_begun; };
  while (changed_.wait(lock, stop, has_work) && !stop.stop_requested()) {
    Job job{{waiting_.back()}};
    waiting_.pop_back();
    begun_.insert(job.column.key);
    lock.unlock();
    try {
      job.column = make_column(generator, seed, job.column.key);
    } catch (...) {
      job.failure = std::current_exception();
    }
    lock.lock();
    ready_.push_back(std::move(job));
  }
}

}  // namespace voxlume
