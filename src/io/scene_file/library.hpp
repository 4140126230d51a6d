#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include <voxlume/files.hpp>
#include <voxlume/shapes.hpp>

#include "io/scene_file/json.hpp"
#include "io/scene_file/model.hpp"

namespace voxlume::io::scene_file {

/// The path that a string gives, relative to the folder of the scene file.
std::filesystem::path read_path(const Json& json, const std::filesystem::path& folder);

using Heights = std::shared_ptr<const Raster<float>>;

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

  /// The brightness of a picture, as it is stored.
  Heights heights(const std::filesystem::path& path);

  /// The grid stays empty until `paint_grids`, so that too much work is refused before any is done.
  Id<VoxelGrid> grid(Canvas canvas, int resolution);
  void paint_grids();

  Id<Mesh> rectangle();
  Id<Mesh> box();

 private:
  struct Painting {
    Id<VoxelGrid> grid;
    Canvas canvas;
    int resolution = 0;
  };

  Model load_model(const std::filesystem::path& path, const LoadOptions& options);

  Scene& scene_;
  /// By file and variant. Empty while it is being read.
  std::map<std::pair<std::filesystem::path, std::string>, std::optional<Model>> models_;
  std::map<std::filesystem::path, Id<Bitmap>> bitmaps_;
  std::map<std::filesystem::path, Heights> heights_;
  std::vector<Painting> paintings_;
  double chunks_touched_ = 0;
  Id<Mesh> rectangle_, box_;
  int depth_ = 1;
};

}  // namespace voxlume::io::scene_file
