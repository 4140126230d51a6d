/// Reading the plain structs of `layout/` into lanes.
#pragma once

#include <cstddef>

#include "lanes/vector.hpp"
#include "layout/basic.hpp"

namespace voxlume::VOXLUME_TARGET {

VOXLUME_KERNEL Vec3 splat(const layout::Triple& a) { return {a.x, a.y, a.z}; }

struct Affine {
  Vec3 x, y, z, origin;

  [[nodiscard]] VOXLUME_KERNEL Vec3 vector(Vec3 v) const { return x * v.x + y * v.y + z * v.z; }
  [[nodiscard]] VOXLUME_KERNEL Vec3 point(Vec3 p) const { return vector(p) + origin; }
  /// Takes a normal the other way than points; not normalised.
  [[nodiscard]] VOXLUME_KERNEL Vec3 normal_back(Vec3 n) const { return {dot(x, n), dot(y, n), dot(z, n)}; }
  /// The size of the terms that `point` sums for coordinates up to `reach`, which bounds its rounding.
  [[nodiscard]] VOXLUME_KERNEL Float magnitude(Float reach) const {
    return max_component((abs(x) + abs(y) + abs(z)) * reach + abs(origin));
  }
};

VOXLUME_KERNEL Affine splat(const layout::Affine& a) {
  return {splat(a.x), splat(a.y), splat(a.z), splat(a.origin)};
}

template <class T, class Member>
VOXLUME_KERNEL std::size_t offset_of(Member T::* member) {
  T item;  // Never read.
  return reinterpret_cast<const char*>(&(item.*member)) - reinterpret_cast<const char*>(&item);
}

/// A `T` in each lane: `record[&T::member]` gives the member in lanes.
template <class T>
class Record {
 public:
  Record() = default;

  /// Lane i reads the `T` that is `row[i]` rows of 16 bytes after `base`.
  VOXLUME_KERNEL Record(const T* base, Int row) {
    VOXLUME_UNROLL
    for (std::size_t i = 0; i < size; i += 4)
      gather_rows(reinterpret_cast<const float*>(base) + i, row, words_ + i);
  }

  /// The same in every lane.
  VOXLUME_KERNEL explicit Record(const T& item) {
    // By rows, or the largest would be too long to unroll, and words that nobody reads would be copied.
    VOXLUME_UNROLL
    for (std::size_t i = 0; i < size; i += 4) {
      VOXLUME_UNROLL
      for (std::size_t k = i; k < i + 4; ++k) words_[k] = reinterpret_cast<const float*>(&item)[k];
    }
  }

  VOXLUME_KERNEL Float operator[](float T::* member) const { return words_[offset_of(member) / 4]; }
  VOXLUME_KERNEL Int operator[](std::int32_t T::* member) const {
    return bits_of(words_[offset_of(member) / 4]);
  }
  VOXLUME_KERNEL Vec3 operator[](layout::Triple T::* member) const { return triple(offset_of(member) / 4); }
  VOXLUME_KERNEL Affine operator[](layout::Affine T::* member) const {
    const std::size_t at = offset_of(member) / 4;
    return {triple(at), triple(at + 3), triple(at + 6), triple(at + 9)};
  }
  [[nodiscard]] VOXLUME_KERNEL Int word(std::size_t i) const { return bits_of(words_[i]); }

 private:
  static_assert(sizeof(T) % 16 == 0);
  static constexpr std::size_t size = sizeof(T) / 4;

  [[nodiscard]] VOXLUME_KERNEL Vec3 triple(std::size_t at) const {
    return {words_[at], words_[at + 1], words_[at + 2]};
  }

  Float words_[size];
};

template <class T>
VOXLUME_KERNEL Record<T> gather(const T* table, Int index) {
  return {table, sizeof(T) == 16 ? index : index * (sizeof(T) / 16)};
}

/// One part of each lane's record.
template <class T, class Part>
VOXLUME_KERNEL Record<Part> gather(const T* table, Int index, Part T::* part) {
  return {&(table->*part), index * (sizeof(T) / 16)};
}

/// For large records of which all lanes often want the same.
template <class T>
VOXLUME_KERNEL Record<T> gather_alike(const T* table, Int index) {
  return all(index == first(index)) ? Record<T>(table[first(index)]) : gather(table, index);
}

}  // namespace voxlume::VOXLUME_TARGET
