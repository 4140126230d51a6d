/// What `--set` tells a built-in scene before it is made. These are no members of `Settings`, because the
/// library draws a scene as it is.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include <voxlume/parameters.hpp>

#include "overrides.hpp"
#include "samples/samples.hpp"

namespace voxlume::app {

inline constexpr const char* play_setting = "animation.play";

struct SceneOption {
  Parameter parameter;
  const char* scene;  ///< The one that takes it; null for all.
  /// Throws `Error` if the parameter does not take the text.
  void (*set)(samples::Options&, const Parameter&, const std::string& text);
  const char* takes = nullptr;  ///< In place of the parameter's words.
};

std::span<const SceneOption> scene_options();

/// Null if there is none of that name.
const SceneOption* find_scene_option(std::string_view name);

/// Passes over the other assignments. Throws `Error` if an option does not take its text.
samples::Options chosen_options(std::span<const Assignment> assignments);

/// Throws `UsageError` at an option that is for none of these scenes.
void check_options_apply(std::span<const Assignment> assignments, std::span<const std::string> scenes);

}  // namespace voxlume::app
