/// What becomes of a scene's pictures.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include <voxlume/renderer.hpp>

#include "console.hpp"
#include "motion.hpp"

namespace voxlume::app {

struct Picture {
  std::filesystem::path path;
  Frame frame{};
  Bitmap bitmap{};  ///< For an 8-bit file.
  double milliseconds = 0;
  bool tells_counts = false;  ///< Whether what the frame counted is a part of the result.
};

/// Takes the pictures in order, and tells what it wrote.
class Writer {
 public:
  virtual ~Writer() = default;
  virtual void write(Picture picture) = 0;
  virtual void finish() = 0;
};

/// A file for each picture, told of in at most about a line a second. If it `overlaps`, a picture is saved
/// while the next is drawn, and its failure is thrown by the next call.
std::unique_ptr<Writer> picture_writer(Console& console, bool overlaps);

std::unique_ptr<Writer> movie_writer(Console& console, const std::filesystem::path& path,
                                     const Settings& settings);

/// A sheet with a column for each direction and a row for each frame, and its index.
std::unique_ptr<Writer> sheet_writer(Console& console, const std::filesystem::path& path,
                                     const std::string& scene, const Run& run);

/// Nobody named a sheet's index, so it may replace only another. Throws `Error` if any other file is there.
void check_index(const std::filesystem::path& path);

}  // namespace voxlume::app
