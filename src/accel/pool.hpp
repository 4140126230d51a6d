#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "base/memory.hpp"

namespace voxlume::accel {

/// Some neighbouring items of a pool.
struct Room {
  std::size_t first = 0, size = 0;
};

/// An array that kernels read. It grows at its end, and knows where it has changed, so that a copy on a
/// device can follow. Even an empty one has a first item that can be read.
template <class T>
class Pool {
 public:
  Pool() = default;
  explicit Pool(std::size_t size) { append(size); }

  [[nodiscard]] T* data() const { return memory_.data(); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(T); }
  [[nodiscard]] std::span<T> span() const { return {data(), size_}; }
  [[nodiscard]] const T* begin() const { return data(); }
  [[nodiscard]] const T* end() const { return data() + size_; }
  /// With the room that it has to grow in.
  [[nodiscard]] std::span<const T> storage() const { return {data(), memory_.size() + 1}; }

  /// Whoever writes through this must `touch`, unless the item is new.
  T& operator[](std::size_t i) const { return data()[i]; }
  T& edit(std::size_t i) {
    touch({i, 1});
    return data()[i];
  }
  void touch(Room room) {
    if (!all_changed_ && room.size > 0) changes_.push_back(room);
  }

  /// There is always some to spare, so that the first edits of a large scene copy nothing.
  void reserve(std::size_t more) {
    const std::size_t wanted = size_ + more;
    if (wanted <= memory_.size()) return;
    Table<T> larger(std::max(wanted + wanted / 8, size_ + size_ / 2) + 1024 / sizeof(T));
    std::ranges::copy(span(), larger.data());
    memory_ = std::move(larger);
    all_changed_ = true;
  }

  /// Adds zeroed items, and returns the index of the first.
  std::size_t append(std::size_t count) {
    reserve(count);
    touch({size_, count});
    return std::exchange(size_, size_ + count);
  }
  void grow_to(std::size_t size) { append(std::max(size, size_) - size_); }

  /// For items that are about to be written again: moves `room` to the end if it is too small for them.
  std::span<T> fit(Room& room, std::size_t count) {
    if (count > room.size) {
      room.size = std::max(count, room.size + room.size / 2);
      room.first = append(room.size);
    }
    touch({room.first, count});
    return span().subspan(room.first, count);
  }

  /// The parts of `storage()` that have changed since the last call. Those close together are joined.
  std::vector<std::span<const std::byte>> take_changes() {
    std::vector<Room> rooms = std::exchange(changes_, {});
    if (std::exchange(all_changed_, false)) return {std::as_bytes(storage())};
    std::ranges::sort(rooms, {}, &Room::first);
    std::vector<std::span<const std::byte>> parts;
    for (auto room = rooms.begin(); room != rooms.end();) {
      const std::size_t first = room->first;
      std::size_t end = first;
      for (; room != rooms.end() && room->first <= end + 4096 / sizeof(T); ++room)
        end = std::max(end, room->first + room->size);
      parts.push_back(std::as_bytes(storage().subspan(first, end - first)));
    }
    return parts;
  }

 private:
  Table<T> memory_;
  std::size_t size_ = 0;
  bool all_changed_ = true;
  std::vector<Room> changes_;
};

}  // namespace voxlume::accel
