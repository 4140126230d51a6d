#include "io/gltf/uri.hpp"

#include <charconv>
#include <cstdint>

#include "base/fail.hpp"
#include "io/base64.hpp"

namespace voxlume::io::gltf {

std::string percent_decode(std::string_view text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char* digits = text.data() + i + 1;
    std::uint8_t byte = 0;
    const bool coded = text[i] == '%' && i + 2 < text.size() &&
                       std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    result += coded ? static_cast<char>(byte) : text[i];
    if (coded) i += 2;
  }
  return result;
}

std::string decode_data_uri(std::string_view uri) {
  const std::size_t comma = uri.find(',');
  if (comma == std::string_view::npos) fail("its data uri has no comma");
  const std::string_view data = uri.substr(comma + 1);
  if (!uri.substr(0, comma).ends_with(";base64")) return percent_decode(data);
  std::optional<std::string> bytes = decode_base64(data);
  if (!bytes) fail("its data uri is not base64");
  return std::move(*bytes);
}

}  // namespace voxlume::io::gltf
