#include <bit>
#include <cmath>

#include "base/byte_reader.hpp"
#include "base/fail.hpp"
#include "io/image/codecs.hpp"
#include "io/image/size.hpp"
#include "io/word_reader.hpp"
#include "scene/limits.hpp"

namespace voxlume::io {

Image decode_pfm(std::string_view bytes) {
  WordReader header(bytes);
  const std::string_view kind = header.word();
  if (kind != "PF" && kind != "Pf") fail("it is not a PFM picture");
  const int channels = kind == "PF" ? 3 : 1;
  const double width = std::trunc(header.number()), height = std::trunc(header.number());
  check_image_size(width, height, limits::image_side);
  const std::endian order = header.number() < 0 ? std::endian::little : std::endian::big;

  const std::size_t size = static_cast<std::size_t>(width * height) * channels * sizeof(float);
  // One byte ends the header, but Windows programs write two.
  const bool crlf = header.rest().starts_with("\r\n") && header.rest().size() > size + 1;
  ByteReader data(bytes, order);
  data.skip(bytes.size() - header.rest().size() + (crlf ? 2 : 1));
  data.require(size);

  Image image(static_cast<int>(width), static_cast<int>(height));
  for (int y = image.height - 1; y >= 0; --y) {
    for (int x = 0; x < image.width; ++x) {
      const auto first = data.read<float>();
      image.at(x, y) =
          channels == 3 ? Color{first, data.read<float>(), data.read<float>()} : Color{first, first, first};
    }
  }
  return image;
}

std::string encode_pfm(const Image& image) {
  const int order = std::endian::native == std::endian::little ? -1 : 1;
  std::string file = fmt::format("PF\n{} {}\n{}.0\n", image.width, image.height, order);
  file.reserve(file.size() + image.pixels.size() * sizeof(Color));
  for (int y = image.height - 1; y >= 0; --y) {
    file.append(reinterpret_cast<const char*>(&image.at(0, y)), image.width * sizeof(Color));
  }
  return file;
}

}  // namespace voxlume::io
