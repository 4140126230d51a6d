#include <algorithm>
#include <array>

#include <voxlume/files.hpp>

#include "base/fail.hpp"
#include "base/file.hpp"
#include "io/image/codecs.hpp"
#include "io/image/decode.hpp"
#include "io/image/size.hpp"
#include "io/naming_file.hpp"
#include "scene/limits.hpp"

namespace voxlume {
namespace {

template <class Picture>
struct Format {
  std::string_view extension;
  std::string (*encode)(const Picture&);
  Picture (*decode)(std::string_view);
};

constexpr std::array<Format<Image>, 2> radiance_formats{{
    {".exr", io::encode_exr, io::decode_exr},
    {".pfm", io::encode_pfm, io::decode_pfm},
}};

constexpr std::array<Format<Bitmap>, 3> display_formats{{
    {".png", io::encode_png, io::decode_png},
    {".jpg", io::encode_jpeg, io::decode_jpeg},
    {".jpeg", io::encode_jpeg, io::decode_jpeg},
}};

/// Null if the path's extension is none of theirs.
template <class Picture, std::size_t count>
const Format<Picture>* find_format(const std::array<Format<Picture>, count>& formats,
                                   const std::filesystem::path& path) {
  const auto* found = std::ranges::find(formats, extension_of(path), &Format<Picture>::extension);
  return found == formats.end() ? nullptr : found;
}

template <class Picture>
void save(const Picture& picture, const Format<Picture>& format, const std::filesystem::path& path) {
  io::check_image_size(picture.width, picture.height, limits::image_side);
  if (picture.pixels.size() != static_cast<std::size_t>(picture.width) * picture.height) {
    fail("the picture's pixels do not match its size");
  }
  write_file(path, format.encode(picture));
}

}  // namespace

ImageKind image_kind(const std::filesystem::path& path) {
  if (find_format(radiance_formats, path) != nullptr) return ImageKind::radiance;
  if (find_format(display_formats, path) != nullptr) return ImageKind::display;
  fail("{}: unknown picture format; the name must end in .png, .jpg, .exr or .pfm", path.string());
}

void save_image(const Image& image, const std::filesystem::path& path) {
  io::naming_file(path, [&] {
    const auto* format = find_format(radiance_formats, path);
    if (format == nullptr) fail("linear radiance is saved as .exr or .pfm");
    save(image, *format, path);
  });
}

void save_image(const Bitmap& bitmap, const std::filesystem::path& path) {
  io::naming_file(path, [&] {
    const auto* format = find_format(display_formats, path);
    if (format == nullptr) fail("an 8-bit picture is saved as .png or .jpg");
    save(bitmap, *format, path);
  });
}

Image load_image(const std::filesystem::path& path) {
  return io::naming_file(path, [&] {
    const auto* format = find_format(radiance_formats, path);
    if (format == nullptr) fail("linear radiance is read from .exr or .pfm");
    if (regular_file_size(path) == 0) fail("the file is empty");
    return format->decode(read_file(path));
  });
}

Bitmap load_bitmap(const std::filesystem::path& path) {
  return io::naming_file(path, [&] { return io::decode_bitmap(read_file(path)); });
}

}  // namespace voxlume
