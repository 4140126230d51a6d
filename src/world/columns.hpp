/// Making columns of chunks, at once or on background threads.
#pragma once

#include <condition_variable>
#include <exception>
#include <list>
#include <mutex>
#include <set>
#include <thread>
#include <utility>
#include <vector>

#include <voxlume/world.hpp>

namespace voxlume {

/// An x and a z, which count in columns.
using ColumnKey = std::pair<int, int>;

inline ColumnKey column_of(Int3 cell) { return {cell.x >> 5, cell.z >> 5}; }

struct MadeColumn {
  ColumnKey key;
  VoxelGrid::Chunks chunks{};
};

MadeColumn make_column(const Generator& generator, std::int64_t seed, ColumnKey key);

/// Threads of its own and of low priority, so that a frame's parallel loops never wait behind a column.
class Workshop {
 public:
  /// The generator must outlive it.
  Workshop(const Generator& generator, std::int64_t seed);

  /// Replaces what is still to be made. The first is the most urgent.
  void order(std::vector<ColumnKey> keys);
  /// The column that has been ready for longest. Throws what the generator threw.
  std::optional<MadeColumn> take();

 private:
  struct Job {
    MadeColumn column;
    std::exception_ptr failure{};
  };

  void work(const std::stop_token& stop, const Generator& generator, std::int64_t seed);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::vector<ColumnKey> waiting_;  ///< The next is last.
  std::set<ColumnKey> begun_;       ///< Being made, or ready.
  std::list<Job> ready_;
  std::vector<std::jthread> threads_;  ///< Last, so that they end first.
};

}  // namespace voxlume
