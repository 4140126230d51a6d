#include <webp/decode.h>

#include "base/fail.hpp"
#include "io/image/codecs.hpp"
#include "io/image/size.hpp"
#include "scene/limits.hpp"

namespace voxlume::io {

Bitmap decode_webp(std::string_view bytes) {
  const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
  int width = 0, height = 0;
  if (WebPGetInfo(data, bytes.size(), &width, &height) == 0) fail("the WebP picture has a damaged header");
  check_image_size(width, height, limits::texture_side);
  Bitmap bitmap(width, height);
  if (WebPDecodeRGBAInto(data, bytes.size(), &bitmap.pixels.front().r, bitmap.pixels.size() * sizeof(Rgba8),
                         width * static_cast<int>(sizeof(Rgba8))) == nullptr) {
    fail("the WebP picture is damaged, cut short or animated");
  }
  return bitmap;
}

}  // namespace voxlume::io
