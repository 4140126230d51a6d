#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "io/gltf/document.hpp"

namespace voxlume::io::gltf {

/// Rows of numbers.
struct Table {
  std::size_t width = 1;
  std::vector<float> values{};

  [[nodiscard]] std::size_t rows() const { return values.size() / width; }
  /// Zero past the end of the row, so that a table of too narrow a type is never read out of bounds.
  [[nodiscard]] float at(std::size_t row, std::size_t column) const {
    return column < width ? values[row * width + column] : 0;
  }
  [[nodiscard]] Float3 vector(std::size_t row, std::size_t column = 0) const {
    return {at(row, column), at(row, column + 1), at(row, column + 2)};
  }
};

/// Reads accessors of any component type, interleaved, normalised or sparse.
class Accessors {
 public:
  explicit Accessors(Document& document) : document_(document) {}

  /// Each is read once, since thousands of primitives may share one.
  const Table& table(const Value& index);
  std::vector<std::uint32_t> indices(const Value& index);

 private:
  Document& document_;
  std::map<std::size_t, Table> tables_;
  std::size_t values_held_ = 0;
};

}  // namespace voxlume::io::gltf
