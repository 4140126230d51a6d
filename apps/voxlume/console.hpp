/// All that the command says on standard error.
#pragma once

#include <chrono>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include <voxlume/renderer.hpp>

namespace voxlume::app {

/// With a `?` for each control character, so that a name in a file cannot steer the terminal.
std::string printable(std::string_view text);

class Console {
 public:
  /// A quiet console shows only warnings and errors.
  explicit Console(bool quiet = false);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { erase_bar(); }

  void error(std::string_view message);
  /// Each is shown once for a scene, however many frames repeat it.
  void warn(std::string_view scene, std::span<const std::string> warnings);
  void note(std::string_view message);

  /// Draws a bar, on a terminal only, for frame `step` of `count`. The next line takes its place.
  void progress(std::string_view label, const Progress& frame, int step, int count);

 private:
  void line(std::string_view prefix, std::string_view message);
  void erase_bar();

  bool quiet_;
  bool draws_bar_;
  bool bar_shown_ = false;
  std::chrono::steady_clock::time_point bar_time_;
  std::set<std::string> warned_;
};

}  // namespace voxlume::app
