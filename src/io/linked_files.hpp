/// The files that a model names: its buffers, material libraries and textures.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <voxlume/image.hpp>

namespace voxlume::io {

/// Finds a file that was named on another computer: with backslashes, in another letter case, or under
/// folders that did not travel with it. Failing that, returns the name as it stands.
std::filesystem::path find_linked_file(const std::filesystem::path& folder, std::string_view name);

/// Calls `read(i)` for each name in turn, and decodes the results in parallel. A texture that cannot be read
/// or decoded adds one warning, and its bitmap has no pixels.
std::vector<Bitmap> load_textures(std::span<const std::string> names,
                                  const std::function<std::string(std::size_t)>& read,
                                  std::vector<std::string>& warnings);

}  // namespace voxlume::io
