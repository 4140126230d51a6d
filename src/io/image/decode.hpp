#pragma once

#include <string_view>

#include <voxlume/image.hpp>

namespace voxlume::io {

/// Decodes PNG, JPEG, WebP, TGA or BMP, whatever the file was called. Throws `Error` with the cause.
Bitmap decode_bitmap(std::string_view bytes);

}  // namespace voxlume::io
