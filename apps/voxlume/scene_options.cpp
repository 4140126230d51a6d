#include "scene_options.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "errors.hpp"

namespace voxlume::app {
namespace {

using samples::Options;

[[noreturn]] void refuse(const Parameter& parameter, const std::string& text) {
  fail("{} must be {}, not \"{}\"", parameter.name, parameter.takes(), text);
}

void set_play(Options& options, const Parameter& parameter, const std::string& text) {
  const auto choice = std::ranges::find(parameter.choices, text);
  if (choice == parameter.choices.end()) refuse(parameter, text);
  options.play = static_cast<Switch>(choice - parameter.choices.begin());
}

void set_save(Options& options, const Parameter& /*parameter*/, const std::string& text) {
  options.world_save = text == "none" ? "" : text;
}

template <int Options::* Member>
SceneOption integer(const char* name, const char* scene, Range range, const char* unit, const char* help) {
  return {{name, Parameter::Kind::integer, false, range, {}, unit, help, Options{}.*Member},
          scene,
          [](Options& options, const Parameter& parameter, const std::string& text) {
            int& number = options.*Member;
            const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
            if (error != std::errc{} || *end != '\0' || number < parameter.range.lowest ||
                number > parameter.range.highest)
              refuse(parameter, text);
          }};
}

}  // namespace

std::span<const SceneOption> scene_options() {
  using Limits = std::numeric_limits<int>;
  static const std::array table{
      SceneOption{{.name = play_setting,
                   .kind = Parameter::Kind::choice,
                   .choices = {"auto", "on", "off"},
                   .help = "Whether a built-in scene moves; with auto, cornell does and material does not",
                   .default_value = "auto"},
                  nullptr,
                  set_play},
      integer<&Options::world_seed>("world.seed", "world", {Limits::min(), Limits::max()}, "",
                                    "Chooses the land"),
      integer<&Options::world_distance>("world.distance", "world", {16, 2048}, "blocks",
                                        "How far the land can be seen"),
      SceneOption{{.name = "world.save",
                   .help = "Saved edits to show, which also give the seed",
                   .default_value = "none"},
                  "world",
                  set_save,
                  "a file"},
      integer<&Options::sphereflake_depth>("sphereflake.depth", "sphereflake", {0, 7}, "",
                                           "Generations of smaller spheres; at 6 there are 597,871 in all")};
  return table;
}

const SceneOption* find_scene_option(std::string_view name) {
  for (const SceneOption& option : scene_options()) {
    if (option.parameter.name == name) return &option;
  }
  return nullptr;
}

Options chosen_options(std::span<const Assignment> assignments) {
  Options options;
  for (const auto& [name, text] : assignments) {
    if (const SceneOption* option = find_scene_option(name)) option->set(options, option->parameter, text);
  }
  return options;
}

void check_options_apply(std::span<const Assignment> assignments, std::span<const std::string> scenes) {
  for (const auto& [name, text] : assignments) {
    const SceneOption* option = find_scene_option(name);
    if (option != nullptr && option->scene != nullptr && !std::ranges::contains(scenes, option->scene))
      fail<UsageError>("--set: {} is for the built-in scene {}, not for {}", name, option->scene, scenes[0]);
  }
}

}  // namespace voxlume::app
