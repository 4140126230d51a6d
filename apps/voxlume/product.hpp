/// What a run makes of its pictures, and the settings that suit that where nobody gave any.
#pragma once

#include <string>
#include <vector>

#include "commands.hpp"

namespace voxlume::app {

struct Product {
  enum class Kind { pictures, gif, video, sprites };

  /// `asked` is what the command line gives on its own. Throws `UsageError` if the output cannot hold it.
  Product(const RenderOptions& options, const Settings& asked);

  /// Whether each picture is a file. Otherwise a scene's pictures make one, which is to be looked at.
  [[nodiscard]] bool is_loose() const { return kind == Kind::pictures; }

  /// All that is written for a scene.
  [[nodiscard]] std::vector<std::filesystem::path> paths(const std::string& scene) const;

  /// Lays the command line over the scene's settings, with this product's own between the two. Returns
  /// warnings.
  std::vector<std::string> settle(const RenderOptions& options, const std::string& name, Scene& scene) const;

  /// How many frames an interactive mode draws for a picture, if nothing else says.
  [[nodiscard]] int settling_frames(Mode mode, const Run& run, int step) const;

  FrameRange frames;
  std::string pattern;
  Kind kind;
  ImageKind image = ImageKind::display;
};

/// The index that goes with a sprite sheet.
std::filesystem::path index_path(std::filesystem::path sheet);

}  // namespace voxlume::app
