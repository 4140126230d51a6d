#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

namespace voxlume {

/// Zeroed memory aligned to a cache line. Large blocks use huge pages, which rays that roam need.
std::shared_ptr<void> allocate_zeroed(std::size_t bytes);

/// A fixed array in such memory. Even an empty one has a first item that can be read.
template <class T>
class Table {
 public:
  static_assert(std::is_trivially_copyable_v<T>);

  explicit Table(std::size_t size = 0) : memory_(allocate_zeroed((size + 1) * sizeof(T))), size_(size) {}
  explicit Table(std::span<const T> items) : Table(items.size()) {
    std::uninitialized_copy(items.begin(), items.end(), data());
  }

  [[nodiscard]] T* data() const { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(T); }
  [[nodiscard]] std::span<T> span() const { return {data(), size_}; }
  T& operator[](std::size_t i) const { return data()[i]; }

 private:
  std::shared_ptr<void> memory_;
  std::size_t size_;
};

}  // namespace voxlume
