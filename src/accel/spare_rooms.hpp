#pragma once

#include <map>
#include <set>
#include <utility>

#include "accel/pool.hpp"

namespace voxlume::accel {

/// The rooms of a pool that were given back. Neighbours are joined and the smallest that will do is taken, so
/// a pool stays about as large as the most that it has held.
class SpareRooms {
 public:
  /// For items that are about to be written: what a room held before is still there.
  template <class T>
  Room take(Pool<T>& pool, std::size_t count) {
    const auto best = by_size_.lower_bound({count, 0});
    if (best == by_size_.end()) return {pool.append(count), count};
    const auto [size, first] = *best;
    remove({first, size});
    if (size > count) add({first + count, size - count});
    pool.touch({first, count});
    return {first, count};
  }

  /// Leaves `room` empty.
  void give_back(Room& room) {
    Room joined = std::exchange(room, {});
    if (joined.size == 0) return;
    if (const auto next = by_first_.find(joined.first + joined.size); next != by_first_.end()) {
      joined.size += next->second;
      remove({next->first, next->second});
    }
    if (const auto after = by_first_.lower_bound(joined.first); after != by_first_.begin()) {
      if (const auto [first, size] = *std::prev(after); first + size == joined.first) {
        joined = {first, size + joined.size};
        remove({first, size});
      }
    }
    add(joined);
  }

  /// Makes the pool grow at most once, as a rule, while rooms for `count` items are taken.
  template <class T>
  void expect(Pool<T>& pool, std::size_t count) const {
    if (count > total_) pool.reserve(count - total_);
  }

 private:
  void add(Room room) {
    by_first_.emplace(room.first, room.size);
    by_size_.emplace(room.size, room.first);
    total_ += room.size;
  }
  void remove(Room room) {
    by_first_.erase(room.first);
    by_size_.erase({room.size, room.first});
    total_ -= room.size;
  }

  std::map<std::size_t, std::size_t> by_first_;
  std::set<std::pair<std::size_t, std::size_t>> by_size_;
  std::size_t total_ = 0;
};

}  // namespace voxlume::accel
