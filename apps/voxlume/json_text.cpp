#include "json_text.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>

namespace voxlume::app {
namespace {

/// The bytes in the first character of `text`; 0 if it is not well-formed UTF-8.
std::size_t character_size(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const std::size_t size = std::countl_one(lead);
  if (size == 0) return 1;
  if (size == 1 || size > 4 || size > text.size()) return 0;
  unsigned code = lead & 0x7fu >> size;
  for (const unsigned char byte : text.substr(1, size - 1)) {
    if (byte >> 6 != 2) return 0;
    code = code << 6 | (byte & 0x3fu);
  }
  constexpr std::array lowest{0x80u, 0x800u, 0x10000u};
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  return code >= lowest[size - 2] && code <= 0x10ffff && !surrogate ? size : 0;
}

}  // namespace

std::string json_string(std::string_view text) {
  std::string result = "\"";
  while (!text.empty()) {
    const std::size_t size = character_size(text);
    const auto first = static_cast<unsigned char>(text[0]);
    if (size == 0) {
      result += "\\ufffd";
    } else if (first < ' ' || first == '"' || first == '\\') {
      result += fmt::format("\\u{:04x}", first);
    } else {
      result += text.substr(0, size);
    }
    text.remove_prefix(size == 0 ? 1 : size);
  }
  return result + '"';
}

}  // namespace voxlume::app
