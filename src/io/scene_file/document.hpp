/// One scene file, as docs/scene-file.md describes it.
#pragma once

#include <filesystem>
#include <vector>

#include <voxlume/scene.hpp>

#include "io/scene_file/library.hpp"
#include "io/scene_file/model.hpp"

namespace voxlume::io::scene_file {

struct Document {
  Model model;
  Settings settings;
  std::vector<NamedCamera> cameras;
  UpAxis usual_up = UpAxis::y;
  /// Of `environment.map` and `film.cube`, which are not read for a file that is only placed.
  std::filesystem::path map, cube;
};

/// The materials, bitmaps and shapes that the model names are in the library's scene.
Document read_document(const std::filesystem::path& path, Library& library);

}  // namespace voxlume::io::scene_file
