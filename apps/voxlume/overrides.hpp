/// Lays the command line over the settings and cameras that came with a scene.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <voxlume/parameters.hpp>
#include <voxlume/scene.hpp>

namespace voxlume::app {

/// What `--set PARAMETER=TEXT` says.
struct Assignment {
  std::string parameter, text;
};

/// The two settings whose text names a file. With no text there is none.
inline constexpr const char* map_setting = "environment.map";
inline constexpr const char* cube_setting = "film.cube";

/// Empty if the parameter is not assigned.
std::string last_text(std::span<const Assignment> assignments, std::string_view parameter);

/// Reads no files. Throws `Error` if a parameter does not take its text.
void assign(std::span<const Assignment> assignments, Scene& scene);

/// After `assign`, suits a built-in scene's camera to the picture, in whatever the assignments leave open.
void suit_built_in_camera(std::span<const Assignment> assignments, const std::string& name,
                          Settings& settings);

/// The map and the colour table that the command line names, read once for all scenes.
class NamedFiles {
 public:
  /// Throws `Error` if one cannot be read.
  explicit NamedFiles(std::span<const Assignment> assignments);

  void give_to(Settings& settings) const;

  [[nodiscard]] std::span<const std::filesystem::path> paths() const { return paths_; }

 private:
  std::shared_ptr<const Image> map_;
  std::shared_ptr<const ColorCube> cube_;
  std::vector<std::filesystem::path> paths_;
};

}  // namespace voxlume::app
