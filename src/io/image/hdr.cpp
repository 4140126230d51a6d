/// Radiance's pictures. stb reads them too, but never returns from one that is cut short.
#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "base/byte_reader.hpp"
#include "base/fail.hpp"
#include "io/image/codecs.hpp"
#include "io/image/size.hpp"
#include "io/word_reader.hpp"
#include "scene/limits.hpp"

namespace voxlume::io {
namespace {

/// Red, green and blue mantissas, and the exponent that they share.
using Rgbe = std::array<std::uint8_t, 4>;

Color to_color(Rgbe p) {
  const float scale = p[3] == 0 ? 0 : std::ldexp(1.0f, p[3] - 136);
  return Color(Int3{p[0], p[1], p[2]}) * scale;
}

/// One component of a row, as runs and as stretches of plain bytes.
void read_runs(ByteReader& data, std::vector<Rgbe>& row, std::size_t component) {
  for (std::size_t x = 0; x < row.size();) {
    const std::size_t code = data.read<std::uint8_t>();
    const bool repeats = code > 128;
    const std::size_t count = repeats ? code - 128 : code;
    if (count == 0 || count > row.size() - x) fail("the picture is damaged at byte {}", data.offset());
    const std::string_view values = data.bytes(repeats ? 1 : count);
    for (std::size_t i = 0; i < count; ++i) row[x++][component] = values[repeats ? 0 : i];
  }
}

void read_row(ByteReader& data, std::vector<Rgbe>& row) {
  const std::array<char, 4> packed{2, 2, static_cast<char>(row.size() >> 8), static_cast<char>(row.size())};
  if (row.size() >= 8 && data.rest().starts_with(std::string_view(packed.data(), packed.size()))) {
    data.skip(packed.size());
    for (std::size_t component = 0; component < 4; ++component) read_runs(data, row, component);
  } else {
    for (Rgbe& pixel : row) std::ranges::copy(data.bytes(pixel.size()), pixel.begin());
  }
}

}  // namespace

Image decode_hdr(std::string_view bytes) {
  if (!bytes.starts_with("#?")) fail("it is not a Radiance picture");
  WordReader header(bytes);
  std::string_view rows;
  for (rows = header.word(); rows != "-Y" && rows != "+Y"; rows = header.word()) {
    if (rows.empty()) fail("the picture is cut short");
    if (rows == "FORMAT=32-bit_rle_xyze") fail("the picture holds XYZ; only RGB is supported");
    header.line();
  }
  const double height = std::trunc(header.number());
  if (const std::string_view columns = header.word(); columns != "+X") header.unexpected(columns, "+X");
  const double width = std::trunc(header.number());
  check_image_size(width, height, limits::image_side);

  ByteReader data(bytes);
  data.skip(bytes.size() - header.rest().size() + (header.rest().starts_with("\r\n") ? 2 : 1));
  // At best, eight bytes stand for 127 pixels.
  data.require(static_cast<std::uint64_t>(width * height / 16));
  Image image(static_cast<int>(width), static_cast<int>(height));
  std::vector<Rgbe> row(image.width);
  for (int y = 0; y < image.height; ++y) {
    read_row(data, row);
    std::ranges::transform(row, &image.at(0, rows == "-Y" ? y : image.height - 1 - y), to_color);
  }
  return image;
}

}  // namespace voxlume::io
