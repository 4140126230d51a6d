#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include <voxlume/files.hpp>

#include "io/scene_file/json.hpp"
#include "io/scene_file/model.hpp"

namespace voxlume::io::scene_file {

/// The path that a string gives, relative to the folder of the scene file.
std::filesystem::path read_path(const Json& json, const std::filesystem::path& folder);

/// Loads each file into one scene once, however often and from however many scene files it is named.
class Library {
 public:
  /// `root` is the scene file that is being read.
  Library(Scene& scene, const std::filesystem::path& root);

  Scene& scene() { return scene_; }

  /// Throws `Error`, naming the file, if it cannot be read or places itself.
  const Model& model(const std::filesystem::path& path, const LoadOptions& options);

  /// A file that cannot be read gives a warning and no bitmap.
  Id<Bitmap> bitmap(const std::filesystem::path& path);

  Id<Mesh> rectangle();
  Id<Mesh> box();

 private:
  Model load_model(const std::filesystem::path& path, const LoadOptions& options);

  Scene& scene_;
  /// By file and variant. Empty while it is being read.
  std::map<std::pair<std::filesystem::path, std::string>, std::optional<Model>> models_;
  std::map<std::filesystem::path, Id<Bitmap>> bitmaps_;
  Id<Mesh> rectangle_, box_;
  int depth_ = 1;
};

}  // namespace voxlume::io::scene_file
