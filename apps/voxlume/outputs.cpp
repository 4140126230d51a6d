#include "outputs.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <utility>

#include "errors.hpp"

namespace voxlume::app {

std::filesystem::path output_path(std::string_view pattern, const std::filesystem::path& scene, int frame) {
  constexpr std::string_view name_mark = "{name}";
  std::string path;
  while (!pattern.empty()) {
    std::size_t used = 1;
    if (pattern.starts_with(name_mark)) {
      used = name_mark.size();
      path += scene.stem().string();
    } else if (pattern.front() == '#') {
      used = std::min(pattern.find_first_not_of('#'), pattern.size());
      path += fmt::format("{:0{}}", frame, used);
    } else {
      path += pattern.front();
    }
    pattern.remove_prefix(used);
  }
  return path;
}

std::string extension_of(const std::filesystem::path& path) {
  std::string extension = path.extension();
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension;
}

std::vector<std::string> fit_to_format(Film& film, const std::filesystem::path& picture) {
  const std::string extension = extension_of(picture);
  std::vector<std::string> losses;
  if (extension != ".exr" && std::exchange(film.passes, false))
    losses.push_back(fmt::format("a {} file cannot hold passes; they need .exr", extension));
  if (extension != ".exr" && extension != ".png" && extension != ".gif" &&
      std::exchange(film.transparent, false))
    losses.push_back(
        fmt::format("a {} file cannot be transparent; that needs .png, .gif or .exr", extension));
  return losses;
}

void write_text(const std::filesystem::path& path, const std::string& text) {
  // Through a link, not over it.
  const std::filesystem::path real = std::filesystem::weakly_canonical(path);
  const std::filesystem::path draft = real.parent_path() / fmt::format(".voxlume-text-{}", getpid());
  std::ofstream file(draft);
  file << text;
  file.close();
  if (!file || std::rename(draft.c_str(), real.c_str()) != 0) {
    const std::string cause = std::strerror(errno);
    std::remove(draft.c_str());
    fail("{}: cannot be written: {}", path.string(), cause);
  }
}

void Outputs::add(const std::filesystem::path& path) {
  const auto refuse = [&](std::string_view cause) {
    fail("{}: cannot be written: {}", path.string(), cause);
  };
  const std::filesystem::path folder = path.has_parent_path() ? path.parent_path() : ".";
  struct stat status{};
  if (stat(path.c_str(), &status) == 0) {
    if (!S_ISREG(status.st_mode))
      refuse(S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a regular file");
    if (access(path.c_str(), W_OK) != 0) refuse(std::strerror(errno));
    existing_.emplace(std::pair{status.st_dev, status.st_ino}, path);
  } else if (errno != ENOENT) {
    refuse(std::strerror(errno));
  }
  if (access(folder.c_str(), W_OK | X_OK) != 0) {
    refuse(errno == ENOENT ? fmt::format("there is no folder {}", folder.string()) : std::strerror(errno));
  }
  if (!resolved_.insert(std::filesystem::weakly_canonical(std::filesystem::absolute(path))).second) {
    fail<UsageError>("{} would be written twice; in -o, {{name}} tells scenes apart and # tells frames apart",
                     path.string());
  }
}

void Outputs::protect(std::span<const std::filesystem::path> inputs) const {
  for (const std::filesystem::path& input : inputs) {
    struct stat status{};
    if (stat(input.c_str(), &status) != 0) continue;
    if (const auto output = existing_.find({status.st_dev, status.st_ino}); output != existing_.end()) {
      fail("writing {} would replace the input {}; choose another name", output->second.string(),
           input.string());
    }
  }
}

}  // namespace voxlume::app
