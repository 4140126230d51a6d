/// A PLY file as tables of numbers, with no meaning given to them.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

namespace voxlume::io::ply {

enum class Type { int8, uint8, int16, uint16, int32, uint32, float32, float64 };

struct Property {
  std::string_view name;
  Type type = Type::float32;
  bool is_list = false;
  Type size_type = Type::uint8;
  std::vector<double> values;        ///< Of every row in turn.
  std::vector<std::uint32_t> sizes;  ///< Of each row's list.
};

struct Element {
  std::string_view name;
  std::uint64_t count = 0;
  std::vector<Property> properties;
};

struct Table {
  std::vector<std::string_view> comments;
  std::vector<Element> elements;
};

/// Holds values only for the properties whose names are `wanted`. The result points into `bytes`.
Table parse(std::string_view bytes, const std::function<bool(std::string_view)>& wanted);

}  // namespace voxlume::io::ply
