#include "io/ply/table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/byte_reader.hpp"
#include "base/fail.hpp"
#include "io/word_reader.hpp"
#include "scene/limits.hpp"

namespace voxlume::io::ply {
namespace {

Type type_named(std::string_view name, const WordReader& header) {
  constexpr std::array<std::string_view, 16> names{"char",  "uchar",  "short",   "ushort", "int",   "uint",
                                                   "float", "double", "int8",    "uint8",  "int16", "uint16",
                                                   "int32", "uint32", "float32", "float64"};
  const auto* found = std::ranges::find(names, name);
  if (found == names.end()) header.unexpected(name, "a type");
  return static_cast<Type>((found - names.begin()) % 8);
}

std::uint32_t to_count(double value) {
  if (!(value >= 0 && value <= std::numeric_limits<std::uint32_t>::max()) || value != std::floor(value)) {
    fail("{} is not a possible count", value);
  }
  return static_cast<std::uint32_t>(value);
}

Property read_property(WordReader& header) {
  Property property;
  std::string_view type = header.word();
  if (type == "list") {
    property.is_list = true;
    property.size_type = type_named(header.word(), header);
    type = header.word();
  }
  property.type = type_named(type, header);
  property.name = header.word();
  return property;
}

/// Reads up to and including "end_header", and returns the name of the encoding.
std::string_view read_header(WordReader& header, Table& table) {
  if (const std::string_view magic = header.word(); magic != "ply" && magic != "PLY") {
    fail("it is not a PLY file, which starts with 'ply'");
  }
  std::string_view encoding;
  for (std::string_view word = header.word(); word != "end_header"; word = header.word()) {
    if (word.empty()) header.unexpected(word, "'end_header'");
    if (word == "format") encoding = header.word();
    if (word == "element")
      table.elements.push_back({.name = header.word(), .count = to_count(header.number())});
    if (word == "property") {
      if (table.elements.empty()) header.fail_here("a property comes before any element");
      table.elements.back().properties.push_back(read_property(header));
    }
    // Other lines are passed over: old Blender exporters leave the keyword off their comment.
    const std::string_view rest = header.line();
    if (word == "comment") table.comments.push_back(rest);
  }
  return encoding;
}

double read_value(WordReader& words, Type /*type*/) { return words.number(); }

double read_value(ByteReader& reader, Type type) {
  switch (type) {
    case Type::int8: return reader.read<std::int8_t>();
    case Type::uint8: return reader.read<std::uint8_t>();
    case Type::int16: return reader.read<std::int16_t>();
    case Type::uint16: return reader.read<std::uint16_t>();
    case Type::int32: return reader.read<std::int32_t>();
    case Type::uint32: return reader.read<std::uint32_t>();
    case Type::float32: return reader.read<float>();
    case Type::float64: break;
  }
  return reader.read<double>();
}

/// Memory grows only as values are really read, so a false count costs nothing.
template <class Reader>
void read_rows(Reader& reader, Element& element, const std::function<bool(std::string_view)>& wanted) {
  std::vector<bool> kept;
  kept.reserve(element.properties.size());
  for (const Property& property : element.properties) kept.push_back(wanted(property.name));
  for (std::uint64_t row = 0; row < element.count && !kept.empty(); ++row) {
    for (std::size_t i = 0; i < kept.size(); ++i) {
      Property& property = element.properties[i];
      const std::uint32_t size = property.is_list ? to_count(read_value(reader, property.size_type)) : 1;
      if (kept[i] && property.is_list) property.sizes.push_back(size);
      for (std::uint32_t item = 0; item < size; ++item) {
        const double value = read_value(reader, property.type);
        if (kept[i]) property.values.push_back(value);
      }
    }
  }
}

}  // namespace

Table parse(std::string_view bytes, const std::function<bool(std::string_view)>& wanted) {
  Table table;
  WordReader words(bytes);
  const std::string_view encoding = read_header(words, table);
  for (const Element& element : table.elements) {
    if (element.name == "vertex" && element.count > limits::vertices)
      fail("it has more than {} vertices", limits::vertices);
    if (element.name == "face" && element.count > limits::triangles)
      fail("it has more than {} faces", limits::triangles);
  }
  if (encoding == "ascii") {
    for (Element& element : table.elements) read_rows(words, element, wanted);
    return table;
  }
  if (encoding != "binary_little_endian" && encoding != "binary_big_endian") {
    fail("its format is not ascii, binary_little_endian or binary_big_endian");
  }

  words.line();
  // After a header whose lines end in CR alone, an LF is data.
  const bool crlf = words.rest().starts_with("\r\n") && bytes.substr(0, 8).contains("\r\n");
  ByteReader reader(bytes, encoding == "binary_big_endian" ? std::endian::big : std::endian::little);
  reader.skip(bytes.size() - words.rest().size() + (crlf ? 2 : 1));
  for (Element& element : table.elements) read_rows(reader, element, wanted);
  return table;
}

}  // namespace voxlume::io::ply
