/// One reader for each scene format. A reader throws `Error` with the cause and the place in the file;
/// `load_scene` adds the file's name, records it as a source and validates the result.
#pragma once

#include <filesystem>

#include <voxlume/files.hpp>

namespace voxlume::io {

Scene read_vox(const std::filesystem::path& path);
Scene read_gltf(const std::filesystem::path& path, const LoadOptions& options);
Scene read_obj(const std::filesystem::path& path);
Scene read_ply(const std::filesystem::path& path);
Scene read_stl(const std::filesystem::path& path);
Scene read_scene_file(const std::filesystem::path& path);

/// The bytes of the file. It throws `Error` with the cause alone.
std::string write_vox(const Scene& original, std::vector<std::string>& warnings);

}  // namespace voxlume::io
