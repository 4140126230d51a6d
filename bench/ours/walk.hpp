/// The scenes that are measured in real time, each with two seconds of a brisk, steady camera move.
#pragma once

#include <optional>
#include <string>

#include "ours/subject.hpp"

namespace voxlume::bench {

struct Walk {
  static constexpr double seconds = 2;

  Scene scene;  ///< Set for real time with a box filter. Its camera is where the walk ends.
  Double3 first_eye, first_target;
  /// For each half of a converged picture: what two cores trace in about twelve seconds.
  double reference_samples = 0;
  std::optional<Subject> grey{};  ///< What a peer needs, if it can draw the scene.

  /// Counting both ends.
  [[nodiscard]] int frame_count() const;
  [[nodiscard]] Settings settings_at(int frame) const;
  void stand_still();
};

/// `name` is a built-in scene, "grey-cornell", "terrain256", the path of Sponza's OBJ file, or for textured
/// Sponza the corpus's folder.
Walk make_walk(const std::string& name);

}  // namespace voxlume::bench
