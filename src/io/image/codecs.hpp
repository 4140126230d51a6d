/// Each picture format, to and from bytes. All throw `Error` with the cause alone.
#pragma once

#include <string>
#include <string_view>

#include <voxlume/renderer.hpp>

namespace voxlume::io {

inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";
inline constexpr std::string_view jpeg_signature = "\xff\xd8\xff";

Bitmap decode_png(std::string_view bytes);
std::string encode_png(const Bitmap& bitmap);

Bitmap decode_jpeg(std::string_view bytes);
std::string encode_jpeg(const Bitmap& bitmap);

Bitmap decode_webp(std::string_view bytes);

Image decode_exr(std::string_view bytes);
std::string encode_exr(const Image& image);
/// Each of the frame's rasters is empty or as large as its image.
std::string encode_exr_layers(const Frame& frame);

Image decode_hdr(std::string_view bytes);

Image decode_pfm(std::string_view bytes);
std::string encode_pfm(const Image& image);

}  // namespace voxlume::io
