#include <turbojpeg.h>

#include <memory>
#include <new>

#include "base/fail.hpp"
#include "io/image/codecs.hpp"
#include "io/image/size.hpp"
#include "scene/limits.hpp"

namespace voxlume::io {
namespace {

using Handle = std::unique_ptr<void, decltype(&tjDestroy)>;

Handle own(tjhandle handle) {
  if (handle == nullptr) throw std::bad_alloc();
  return {handle, tjDestroy};
}

bool last_scan_ends(std::string_view bytes) {
  constexpr std::string_view start_of_scan = "\xff\xda", end_of_image = "\xff\xd9";
  return bytes.find(end_of_image, bytes.rfind(start_of_scan)) != std::string_view::npos;
}

/// Many good files draw warnings, for stray bytes and the like, and so do files that are cut short.
void check(const Handle& handle, int status, std::string_view bytes) {
  if (status == 0) return;
  if (!last_scan_ends(bytes)) fail("the picture is cut short");
  if (tjGetErrorCode(handle.get()) != TJERR_WARNING)
    fail("the JPEG is damaged: {}", tjGetErrorStr2(handle.get()));
}

/// JPEG stores inks inverted, so that each channel is already the share of light that its ink lets through.
Rgba8 from_inks(Rgba8 cmyk) {
  const auto under_black = [&](int ink) { return static_cast<std::uint8_t>((ink * cmyk.a + 127) / 255); };
  return {under_black(cmyk.r), under_black(cmyk.g), under_black(cmyk.b)};
}

}  // namespace

Bitmap decode_jpeg(std::string_view bytes) {
  const Handle handle = own(tjInitDecompress());
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  int width = 0, height = 0, subsampling = 0, color_space = 0;
  const int status =
      tjDecompressHeader3(handle.get(), data, bytes.size(), &width, &height, &subsampling, &color_space);
  // A subsampling that TurboJPEG has no name for is reported as an error, but decodes.
  if (width == 0) check(handle, status, bytes);
  check_image_size(width, height, limits::texture_side);

  const bool inks = color_space == TJCS_CMYK || color_space == TJCS_YCCK;
  Bitmap bitmap(width, height);
  check(handle,
        tjDecompress2(handle.get(), data, bytes.size(), &bitmap.pixels.front().r, width, 0, height,
                      inks ? TJPF_CMYK : TJPF_RGBA, TJFLAG_LIMITSCANS),
        bytes);
  if (inks) std::ranges::transform(bitmap.pixels, bitmap.pixels.begin(), from_inks);
  return bitmap;
}

std::string encode_jpeg(const Bitmap& bitmap) {
  // Subsampled colour would bleed across the hard edges of voxels.
  constexpr int quality = 95, subsampling = TJSAMP_444;
  const Handle handle = own(tjInitCompress());
  unsigned char* data = nullptr;
  unsigned long size = 0;
  const int status = tjCompress2(handle.get(), &bitmap.pixels.front().r, bitmap.width, 0, bitmap.height,
                                 TJPF_RGBA, &data, &size, subsampling, quality, TJFLAG_ACCURATEDCT);
  const std::unique_ptr<unsigned char, decltype(&tjFree)> owner(data, tjFree);
  if (status != 0) fail("{}", tjGetErrorStr2(handle.get()));
  return {reinterpret_cast<const char*>(data), size};
}

}  // namespace voxlume::io
