#include "io/linked_files.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "io/image/decode.hpp"

namespace voxlume::io {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> find_entry(const fs::path& folder, const fs::path& name) {
  std::error_code error;
  if (fs::exists(folder / name, error)) return folder / name;
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const fs::path other = entry->path().filename();
    if (std::ranges::equal(other.native(), name.native(), {}, lower, lower)) return folder / other;
  }
  return {};
}

std::optional<fs::path> find_file(const fs::path& folder, std::span<const fs::path> parts) {
  std::optional<fs::path> path = folder;
  for (std::size_t i = 0; path && i < parts.size(); ++i) path = find_entry(*path, parts[i]);
  std::error_code error;
  return path && fs::is_regular_file(*path, error) ? path : std::nullopt;
}

}  // namespace

fs::path find_linked_file(const fs::path& folder, std::string_view name) {
  std::string slashed(name);
  std::ranges::replace(slashed, '\\', '/');
  const fs::path path = slashed;
  const std::vector<fs::path> parts(path.begin(), path.end());
  for (std::size_t dropped = 0; dropped < parts.size(); ++dropped) {
    if (const auto found = find_file(folder, std::span(parts).subspan(dropped))) return *found;
  }
  // Model sites gather a download's images in this folder, and leave the model's references alone.
  return find_file(folder, std::array<fs::path, 2>{"textures", path.filename()}).value_or(folder / path);
}

std::vector<Bitmap> load_textures(std::span<const std::string> names,
                                  const std::function<std::string(std::size_t)>& read,
                                  std::vector<std::string>& warnings) {
  std::vector<std::string> files(names.size()), problems(names.size());
  std::vector<Bitmap> bitmaps(names.size());
  const auto attempt = [&](std::size_t i, const auto& step) {
    try {
      if (problems[i].empty()) step();
    } catch (const Error& error) {
      problems[i] = fmt::format("drawn without the texture {}: {}", names[i], error.what());
    }
  };
  for (std::size_t i = 0; i < names.size(); ++i) attempt(i, [&] { files[i] = read(i); });
  parallel_for(names.size(), 1,
               [&](std::size_t i) { attempt(i, [&] { bitmaps[i] = decode_bitmap(files[i]); }); });
  for (std::string& problem : problems) {
    if (!problem.empty()) warnings.push_back(std::move(problem));
  }
  return bitmaps;
}

}  // namespace voxlume::io
