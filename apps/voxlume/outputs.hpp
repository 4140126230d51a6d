/// Where results go. Every fault that can be foreseen is found before any time is spent on rendering.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <voxlume/settings.hpp>

namespace voxlume::app {

/// `pattern` with the scene's name for each `{name}`, and the frame, padded with zeros, for each run of `#`.
std::filesystem::path output_path(std::string_view pattern, const std::filesystem::path& scene, int frame);

/// With its dot, in lower case.
std::string extension_of(const std::filesystem::path& path);

/// Turns off what the picture's format cannot hold, and says so in a sentence each.
std::vector<std::string> fit_to_format(Film& film, const std::filesystem::path& picture);

/// The file appears whole or not at all.
void write_text(const std::filesystem::path& path, const std::string& text);

/// The files that one run of the command will write.
class Outputs {
 public:
  /// Throws `UsageError` if the file is in the set already, and `Error` if it cannot be written.
  void add(const std::filesystem::path& path);

  /// Whether any of the files exists; only those can be inputs.
  [[nodiscard]] bool replaces_files() const { return !existing_.empty(); }

  /// Throws `Error` if one of `inputs` is among the files, under any name.
  void protect(std::span<const std::filesystem::path> inputs) const;

 private:
  std::set<std::filesystem::path> resolved_;
  std::map<std::pair<dev_t, ino_t>, std::filesystem::path> existing_;
};

}  // namespace voxlume::app
