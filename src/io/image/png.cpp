#include <libdeflate.h>
#include <spng.h>

#include <algorithm>
#include <memory>
#include <new>

#include "base/fail.hpp"
#include "io/image/codecs.hpp"
#include "io/image/size.hpp"
#include "scene/limits.hpp"

namespace voxlume::io {
namespace {

void check(int status) {
  if (status != 0) fail("the PNG is damaged: {}", spng_strerror(status));
}

std::string big_endian(std::uint32_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
          static_cast<char>(value)};
}

void append_chunk(std::string& file, std::string_view type, std::string_view content) {
  const std::uint32_t checksum =
      libdeflate_crc32(libdeflate_crc32(0, type.data(), type.size()), content.data(), content.size());
  file.append(big_endian(content.size())).append(type).append(content).append(big_endian(checksum));
}

/// Each row under PNG's Average filter, the best single choice for pictures with noise or gradients.
std::string filtered_rows(const Bitmap& bitmap, bool with_alpha) {
  constexpr char average_filter = 3;
  constexpr Rgba8 outside{0, 0, 0, 0};
  std::string rows(bitmap.pixels.size() * (with_alpha ? 4 : 3) + bitmap.height, '\0');
  char* out = rows.data();
  for (int y = 0; y < bitmap.height; ++y) {
    *out++ = average_filter;
    const Rgba8* row = &bitmap.at(0, y);
    Rgba8 left = outside;
    for (int x = 0, width = bitmap.width; x < width; ++x) {
      const Rgba8 pixel = row[x], above = y > 0 ? row[x - width] : outside;
      *out++ = static_cast<char>(pixel.r - (left.r + above.r) / 2);
      *out++ = static_cast<char>(pixel.g - (left.g + above.g) / 2);
      *out++ = static_cast<char>(pixel.b - (left.b + above.b) / 2);
      if (with_alpha) *out++ = static_cast<char>(pixel.a - (left.a + above.a) / 2);
      left = pixel;
    }
  }
  return rows;
}

std::string compress(std::string_view bytes) {
  constexpr int fastest = 1;
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(fastest), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  std::string result(libdeflate_zlib_compress_bound(compressor.get(), bytes.size()), '\0');
  result.resize(
      libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), result.data(), result.size()));
  return result;
}

}  // namespace

Bitmap decode_png(std::string_view bytes) {
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> context(spng_ctx_new(0), spng_ctx_free);
  if (!context) throw std::bad_alloc();
  check(spng_set_png_buffer(context.get(), bytes.data(), bytes.size()));
  spng_ihdr header{};
  check(spng_get_ihdr(context.get(), &header));
  check_image_size(header.width, header.height, limits::texture_side);
  Bitmap bitmap(static_cast<int>(header.width), static_cast<int>(header.height));
  check(spng_decode_image(context.get(), bitmap.pixels.data(), bitmap.pixels.size() * sizeof(Rgba8),
                          SPNG_FMT_RGBA8, SPNG_DECODE_TRNS));
  return bitmap;
}

// libspng compresses with zlib, which takes longer than a quick render does; libdeflate does not.
std::string encode_png(const Bitmap& bitmap) {
  const bool with_alpha = std::ranges::any_of(bitmap.pixels, [](Rgba8 pixel) { return pixel.a != 255; });
  const char bit_depth = 8, perceptual_intent = 0;
  const char color_type = with_alpha ? SPNG_COLOR_TYPE_TRUECOLOR_ALPHA : SPNG_COLOR_TYPE_TRUECOLOR;
  const std::string data = compress(filtered_rows(bitmap, with_alpha));

  std::string file(png_signature);
  append_chunk(
      file, "IHDR",
      big_endian(bitmap.width) + big_endian(bitmap.height) + std::string{bit_depth, color_type, 0, 0, 0});
  append_chunk(file, "sRGB", std::string{perceptual_intent});
  // Some readers refuse very long chunks.
  constexpr std::size_t chunk_bytes = 1 << 20;
  for (std::size_t at = 0; at < data.size(); at += chunk_bytes) {
    append_chunk(file, "IDAT", std::string_view(data).substr(at, chunk_bytes));
  }
  append_chunk(file, "IEND", "");
  return file;
}

}  // namespace voxlume::io
