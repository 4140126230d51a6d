/// Reading scenes and writing pictures. The extension, in any letter case, chooses the format.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <voxlume/image.hpp>
#include <voxlume/scene.hpp>

namespace voxlume {

struct Frame;

struct LoadOptions {
  std::string variant{};  ///< One of a glTF file's sets of materials; see `Scene::variants`.
};

/// Reads a .vox, .gltf, .glb, .obj, .ply, .stl or .json file. Throws `Error`, naming the file and the cause.
Scene load_scene(const std::filesystem::path& path, const LoadOptions& options = {});

/// The extensions that `load_scene` reads, in lower case with their dots.
std::vector<std::string_view> scene_extensions();

enum class ImageKind { radiance, display };

/// Whether the format holds an `Image` (.exr, .pfm) or a `Bitmap` (.png, .jpg). Throws `Error` for others.
ImageKind image_kind(const std::filesystem::path& path);

/// The file appears whole or not at all. Throws `Error` if the format is of the other kind.
void save_image(const Image& image, const std::filesystem::path& path);
void save_image(const Bitmap& bitmap, const std::filesystem::path& path);
/// An .exr file also takes the frame's alpha and layers, as the channels A, Z, id, normal.X, normal.Y,
/// normal.Z, albedo.R, albedo.G and albedo.B. Throws `Error` if the format cannot hold all that the frame
/// has.
void save_image(const Frame& frame, const std::filesystem::path& path);

/// Reads an .exr, .hdr or .pfm file as it is, or a .png, .jpg, .tga or .bmp file as sRGB without its alpha.
Image load_image(const std::filesystem::path& path);

/// Reads a PNG, JPEG, WebP, TGA or BMP file.
Bitmap load_bitmap(const std::filesystem::path& path);

/// Reads a .cube file. A 1D table becomes a cube of at most 65 entries a side.
ColorCube load_cube(const std::filesystem::path& path);

}  // namespace voxlume
