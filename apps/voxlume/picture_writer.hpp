#pragma once

#include <chrono>
#include <filesystem>
#include <future>

#include <voxlume/renderer.hpp>

#include "console.hpp"

namespace voxlume::app {

struct Picture {
  std::filesystem::path path;
  Frame frame{};
  Bitmap bitmap{};  ///< For an 8-bit file.
  double milliseconds = 0;
  bool tells_counts = false;  ///< Whether what the frame counted is a part of the result.
};

/// Saves a scene's pictures in order, and tells of them in at most about a line a second.
class PictureWriter {
 public:
  /// If it `overlaps`, a picture is saved while the next is drawn, and its failure is thrown by the next
  /// call.
  PictureWriter(Console& console, bool overlaps) : console_(console), overlaps_(overlaps) {}

  void write(Picture picture);
  void finish();

 private:
  using Clock = std::chrono::steady_clock;

  /// The pictures since the last line.
  struct Untold {
    std::filesystem::path first, last;
    int count = 0, width = 0, height = 0;
    double samples_per_pixel = 0, milliseconds = 0;  ///< Sums.
    std::string counts;                              ///< Of the last.
    Clock::time_point since = Clock::now();
  };

  void wait();
  void tell(std::string_view verb);

  Console& console_;
  bool overlaps_;
  Untold untold_;
  std::future<void> saving_;
};

}  // namespace voxlume::app
