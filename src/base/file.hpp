#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace voxlume {

/// The bytes of a regular file. Throws `Error` with the cause alone; the caller knows what the file is for.
std::string read_file(const std::filesystem::path& path);

/// In bytes. Throws as `read_file` does.
std::uint64_t regular_file_size(const std::filesystem::path& path);

/// Replaces the file whole or leaves it as it was. Throws `Error` with the cause alone.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// The same, and it waits for the disk, so that this holds even if the power fails.
void write_file_durably(const std::filesystem::path& path, std::string_view bytes);

/// With its dot, in lower case.
std::string extension_of(const std::filesystem::path& path);

}  // namespace voxlume
