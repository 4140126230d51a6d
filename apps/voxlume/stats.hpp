#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include <voxlume/renderer.hpp>

namespace voxlume::app {

/// What `--stats` reports, over all scenes and frames.
class Stats {
 public:
  void add_load(double milliseconds) { load_ms_ += milliseconds; }

  /// `milliseconds` is all the time that the frame took. A scene's first upload counts as loading.
  void add_frame(const Frame& frame, double milliseconds, bool first_of_scene);

  /// The file appears whole or not at all.
  void save(const std::filesystem::path& path, const TargetInfo& target) const;

 private:
  void add_pass(const PassTime& pass);

  double load_ms_ = 0;
  std::vector<double> frame_ms_, samples_per_pixel_;
  std::uint64_t rays_ = 0;
  std::vector<Count> counts_;     ///< Of the last frame.
  std::vector<PassTime> passes_;  ///< In the order in which they first ran.
};

}  // namespace voxlume::app
