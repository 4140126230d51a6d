#include "io/gltf/accessors.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <type_traits>

#include "base/fail.hpp"
#include "scene/limits.hpp"

namespace voxlume::io::gltf {
namespace {

/// For an accessor with no buffer view, whose size no data in the file vouches for.
constexpr std::size_t most_implied_values = std::size_t{1} << 26;
constexpr std::size_t most_values = 16 * limits::vertices;

std::size_t width_of(const Value& accessor) {
  const std::string_view type = accessor["type"].text();
  if (type == "SCALAR") return 1;
  if (type == "VEC2") return 2;
  if (type == "VEC3") return 3;
  if (type == "VEC4") return 4;
  if (type == "MAT4") return 16;
  accessor["type"].reject("does not suit its use");
}

/// Calls `use` with a value of the C++ type that `type` names.
template <class Use>
auto with_component(const Value& type, const Use& use) {
  switch (type.whole()) {
    case 5120: return use(std::int8_t{});
    case 5121: return use(std::uint8_t{});
    case 5122: return use(std::int16_t{});
    case 5123: return use(std::uint16_t{});
    case 5125: return use(std::uint32_t{});
    case 5126: return use(float{});
    default: type.reject("is unknown");
  }
}

/// `count` rows from the buffer view and byte offset that `source` gives.
template <class T>
std::vector<T> read_rows(Document& document, const Value& source, const Value& type, std::size_t count,
                         std::size_t width) {
  const std::string_view bytes = document.view(source["bufferView"]);
  const std::size_t offset = source["byteOffset"].whole(0);
  const Value declared_stride = source["bufferView"].item_of(document["bufferViews"])["byteStride"];
  return with_component(type, [&]<class Component>(Component component) {
    if (std::is_integral_v<T> && !std::is_unsigned_v<Component>) type.reject("does not suit indices");
    const std::size_t row_size = width * sizeof component;
    const std::size_t stride = declared_stride.whole(0) != 0 ? declared_stride.whole() : row_size;
    if (stride < row_size || stride > 4096) declared_stride.reject("does not suit its accessor");
    if (count > 0 && offset + (count - 1) * stride + row_size > bytes.size()) {
      source.reject("runs past the end of its buffer view");
    }
    std::vector<T> values(count * width);
    for (std::size_t row = 0; row < count; ++row) {
      for (std::size_t column = 0; column < width; ++column) {
        std::memcpy(&component, &bytes[offset + row * stride + column * sizeof component], sizeof component);
        values[row * width + column] = static_cast<T>(+component);
      }
    }
    return values;
  });
}

template <class T>
std::vector<T> read_accessor(Document& document, const Value& accessor) {
  const std::size_t count = accessor["count"].whole(), width = width_of(accessor);
  const Value type = accessor["componentType"], sparse = accessor["sparse"];
  const bool stored = static_cast<bool>(accessor["bufferView"]);
  if (!stored && count * width > most_implied_values) {
    fail("{} has no data, and so may hold at most {} numbers", accessor.place(), most_implied_values);
  }
  std::vector<T> values =
      stored ? read_rows<T>(document, accessor, type, count, width) : std::vector<T>(count * width);
  if (!sparse) return values;

  const std::size_t changes = sparse["count"].whole();
  const auto rows =
      read_rows<std::uint32_t>(document, sparse["indices"], sparse["indices"]["componentType"], changes, 1);
  const auto replacements = read_rows<T>(document, sparse["values"], type, changes, width);
  for (std::size_t i = 0; i < changes; ++i) {
    if (rows[i] >= count) fail("{} changes element {} of {}", sparse.place(), rows[i], count);
    std::copy_n(&replacements[i * width], width, &values[rows[i] * width]);
  }
  return values;
}

}  // namespace

const Table& Accessors::table(const Value& index) {
  const auto [entry, is_new] = tables_.try_emplace(index.whole());
  Table& table = entry->second;
  if (!is_new) return table;

  const Value accessor = index.item_of(document_["accessors"]);
  table.width = width_of(accessor);
  values_held_ += table.width * accessor["count"].whole();
  if (values_held_ > most_values) fail("its accessors hold more than {} numbers", most_values);
  table.values = read_accessor<float>(document_, accessor);
  if (accessor["normalized"].flag(false)) {
    with_component(accessor["componentType"], [&]<class Component>(Component) {
      if constexpr (std::is_integral_v<Component>) {
        const auto one = static_cast<float>(std::numeric_limits<Component>::max());
        for (float& value : table.values) value = std::max(value / one, -1.0f);
      }
    });
  }
  return table;
}

std::vector<std::uint32_t> Accessors::indices(const Value& index) {
  return read_accessor<std::uint32_t>(document_, index.item_of(document_["accessors"]));
}

}  // namespace voxlume::io::gltf
