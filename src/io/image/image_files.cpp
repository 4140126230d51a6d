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
};

constexpr std::array<Format<Image>, 2> radiance_formats{{
    {".exr", io::encode_exr},
    {".pfm", io::encode_pfm},
}};

constexpr std::array<Format<Bitmap>, 3> display_formats{{
    {".png", io::encode_png},
    {".jpg", io::encode_jpeg},
    {".jpeg", io::encode_jpeg},
}};

Image decode_srgb(std::string_view bytes) {
  std::array<float, 256> linear{};
  for (std::size_t i = 0; i < linear.size(); ++i) linear[i] = srgb_to_linear(static_cast<float>(i) / 255);
  const Bitmap bitmap = io::decode_bitmap(bytes);
  Image image(bitmap.width, bitmap.height);
  std::ranges::transform(bitmap.pixels, image.pixels.begin(),
                         [&](Rgba8 p) { return Color{linear[p.r], linear[p.g], linear[p.b]}; });
  return image;
}

struct Reader {
  std::string_view extension;
  Image (*decode)(std::string_view);
};

constexpr std::array<Reader, 8> readers{{
    {".exr", io::decode_exr},
    {".hdr", io::decode_hdr},
    {".pfm", io::decode_pfm},
    {".png", decode_srgb},
    {".jpg", decode_srgb},
    {".jpeg", decode_srgb},
    {".tga", decode_srgb},
    {".bmp", decode_srgb},
}};

/// Null if the path's extension is none of theirs.
template <class Entry, std::size_t count>
const Entry* find_format(const std::array<Entry, count>& formats, const std::filesystem::path& path) {
  const auto* found = std::ranges::find(formats, extension_of(path), &Entry::extension);
  return found == formats.end() ? nullptr : found;
}

template <class Picture>
void check_whole(const Picture& picture) {
  io::check_image_size(picture.width, picture.height, limits::image_side);
  if (picture.pixels.size() != static_cast<std::size_t>(picture.width) * picture.height) {
    fail("the picture's pixels do not match its size");
  }
}

template <class Picture>
void save(const Picture& picture, const Format<Picture>& format, const std::filesystem::path& path) {
  check_whole(picture);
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

void save_image(const Frame& frame, const std::filesystem::path& path) {
  const auto each_layer = [&](const auto& visit) {
    visit(frame.alpha);
    visit(frame.layers.depth);
    visit(frame.layers.id);
    visit(frame.layers.normal);
    visit(frame.layers.albedo);
  };
  bool layered = false;
  each_layer([&](const auto& layer) { layered |= !layer.pixels.empty(); });
  if (!layered) return save_image(frame.image, path);
  io::naming_file(path, [&] {
    if (extension_of(path) != ".exr") fail("linear radiance with alpha or passes is saved as .exr");
    check_whole(frame.image);
    each_layer([&](const auto& layer) {
      if (!layer.pixels.empty() && layer.pixels.size() != frame.image.pixels.size())
        fail("a layer is not of the picture's size");
    });
    write_file(path, io::encode_exr_layers(frame));
  });
}

Image load_image(const std::filesystem::path& path) {
  return io::naming_file(path, [&] {
    const auto* reader = find_format(readers, path);
    if (reader == nullptr)
      fail("unknown picture format; it must be .exr, .hdr, .pfm, .png, .jpg, .tga or .bmp");
    if (regular_file_size(path) == 0) fail("the file is empty");
    return reader->decode(read_file(path));
  });
}

Bitmap load_bitmap(const std::filesystem::path& path) {
  return io::naming_file(path, [&] { return io::decode_bitmap(read_file(path)); });
}

}  // namespace voxlume
