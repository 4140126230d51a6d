#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "base/fail.hpp"

namespace voxlume {

/// Reads from the front of bytes that it does not own, and throws `Error` rather than pass their end.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes, std::endian order = std::endian::little)
      : rest_(bytes), order_(order) {}

  [[nodiscard]] bool empty() const { return rest_.empty(); }
  [[nodiscard]] std::string_view rest() const { return rest_; }
  /// Counted from the start of the outermost reader.
  [[nodiscard]] std::size_t offset() const { return offset_; }

  /// Throws unless `count` items of `size` bytes remain. Call it before allocating for a count from a file.
  void require(std::uint64_t count, std::size_t size = 1) const {
    if (count > rest_.size() / size) fail("the data is cut short at byte {}", offset_ + rest_.size());
  }

  std::string_view bytes(std::uint64_t count, std::size_t size = 1) {
    require(count, size);
    const std::string_view result = rest_.substr(0, count * size);
    rest_.remove_prefix(result.size());
    offset_ += result.size();
    return result;
  }

  void skip(std::uint64_t count) { bytes(count); }

  /// A reader of the next `count` bytes alone, which this one skips.
  ByteReader part(std::uint64_t count) {
    ByteReader result = *this;
    result.rest_ = bytes(count);
    return result;
  }

  template <class T>
    requires std::is_arithmetic_v<T>
  T read() {
    std::array<char, sizeof(T)> raw{};
    bytes(sizeof(T)).copy(raw.data(), sizeof(T));
    if (order_ != std::endian::native) std::ranges::reverse(raw);
    return std::bit_cast<T>(raw);
  }

 private:
  std::string_view rest_;
  std::endian order_;
  std::size_t offset_ = 0;
};

}  // namespace voxlume
