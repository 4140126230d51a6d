#include "io/image/decode.hpp"

#include <stb/stb_image.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>

#include "base/fail.hpp"
#include "io/image/codecs.hpp"
#include "io/image/size.hpp"
#include "scene/limits.hpp"

namespace voxlume::io {
namespace {

/// Feeds stb, which takes zeros for whatever a file lacks, and notes when it asks for more than there is.
struct Source {
  std::string_view rest;
  bool overrun = false;

  static int read(void* user, char* to, int size) {
    Source& source = *static_cast<Source*>(user);
    source.overrun |= source.rest.empty();
    const std::size_t count = source.rest.copy(to, size);
    source.rest.remove_prefix(count);
    return static_cast<int>(count);
  }
  static void skip(void* user, int size) {
    std::string_view& rest = static_cast<Source*>(user)->rest;
    rest.remove_prefix(std::min<std::size_t>(size, rest.size()));
  }
  static int at_end(void* user) { return static_cast<Source*>(user)->rest.empty() ? 1 : 0; }
};

Bitmap decode_with_stb(std::string_view bytes) {
  const stbi_io_callbacks callbacks{Source::read, Source::skip, Source::at_end};
  int width = 0, height = 0, channels = 0;
  Source source{bytes};
  if (stbi_info_from_callbacks(&callbacks, &source, &width, &height, &channels) == 0) {
    fail("it is not a PNG, JPEG, WebP, TGA or BMP picture");
  }
  // A BMP whose rows run from the top has a negative height.
  check_image_size(width, std::fabs(height), limits::texture_side);

  source = {bytes};
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_callbacks(&callbacks, &source, &width, &height, &channels, 4), stbi_image_free);
  if (source.overrun) fail("the picture is cut short");
  if (!pixels) fail("the picture cannot be decoded: {}", stbi_failure_reason());
  Bitmap bitmap(width, height);
  std::memcpy(&bitmap.pixels.front().r, pixels.get(), bitmap.pixels.size() * sizeof(Rgba8));
  return bitmap;
}

}  // namespace

Bitmap decode_bitmap(std::string_view bytes) {
  if (bytes.empty()) fail("the file is empty");
  if (bytes.starts_with(png_signature)) return decode_png(bytes);
  if (bytes.starts_with(jpeg_signature)) return decode_jpeg(bytes);
  if (bytes.starts_with("RIFF") && bytes.find("WEBP") == 8) return decode_webp(bytes);
  return decode_with_stb(bytes);
}

}  // namespace voxlume::io
