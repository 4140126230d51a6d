#include "aliases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include <voxlume/parameters.hpp>

#include "errors.hpp"
#include "option_values.hpp"
#include "scene_options.hpp"

namespace voxlume::app {
namespace {

std::vector<Assignment> expand_size(const std::string& value) {
  const std::size_t cross = value.find_first_of("xX");
  if (cross == std::string::npos) fail("expected WIDTHxHEIGHT, such as 1280x720, not \"{}\"", value);
  return {{"film.width", value.substr(0, cross)}, {"film.height", value.substr(cross + 1)}};
}

/// Whether it ends in an extension, and not in a number's decimals.
bool names_file(const std::string& value) {
  const std::string extension = std::filesystem::path(value).extension();
  return extension.size() > 1 && std::isalpha(static_cast<unsigned char>(extension.back())) != 0;
}

std::vector<Assignment> expand_environment(const std::string& value) {
  if (value == "sky") return {{"environment.radiance", "auto"}, {map_setting, ""}};
  if (names_file(value))
    return {{"environment.radiance", "auto"}, {map_setting, value}, {"sun.irradiance", "auto"}};
  if (value.find_first_of("0123456789+-.#") != 0)
    fail("expected a map's file, R,G,B or sky, not \"{}\"", value);
  return {{"environment.radiance", value}, {map_setting, ""}, {"sun.irradiance", "auto"}};
}

std::vector<Assignment> expand_tone_map(const std::string& value) {
  if (names_file(value)) return {{cube_setting, value}};
  return {{"film.tonemap", value}, {cube_setting, ""}};
}

std::vector<Assignment> expand_view(const std::string& value) {
  if (value == "free") return {{"camera.view", value}};
  return {{"camera.view", value},
          {"camera.eye", "auto"},
          {"camera.up", "0,1,0"},
          {"camera.projection", "orthographic"}};
}

std::vector<Assignment> expand_hour(const std::string& value) {
  return {{"sun.hour", value == "auto" ? value : to_text(parse_hour(value))}};
}

std::vector<Assignment> expand_still(const std::string& /*value*/) { return {{play_setting, "off"}}; }

std::vector<Assignment> expand_set(const std::string& value) {
  const std::size_t equals = value.find('=');
  if (equals == std::string::npos) fail("expected PATH=VALUE, such as sun.elevation=15, not \"{}\"", value);
  return {{value.substr(0, equals), value.substr(equals + 1)}};
}

constexpr std::array table{
    Alias{"Picture", "--size", "WxH", nullptr, "Width and height in pixels", expand_size},
    Alias{"Picture", "--filter", "NAME", "film.filter"},
    Alias{"Picture", "--tonemap", "NAME|FILE", "film.tonemap", "Tone map of 8-bit output, or a .cube table",
          expand_tone_map},
    Alias{"Picture", "--exposure", "EV", "film.exposure"},
    Alias{"Picture", "--transparent", nullptr, "film.transparent"},
    Alias{"Picture", "--passes", nullptr, "film.passes"},
    Alias{"Sampling", "--mode", "NAME", "sampling.mode"},
    Alias{"Sampling", "--bvh-level", "N", "bvh.level"},
    Alias{"Sampling", "--spp", "N", "sampling.spp",
          "Samples in every pixel; in realtime, texel and direct, frames for each picture"},
    Alias{"Sampling", "--time-limit", "SECONDS", "sampling.time_limit",
          "Time for each frame; in real time the render scale adapts to it"},
    Alias{"Sampling", "--render-scale", "F", "sampling.scale",
          "Traces at this fraction of the size, and upscales"},
    Alias{"Sampling", "--bounces", "N", "sampling.bounces"},
    Alias{"Sampling", "--denoise", "NAME", "sampling.denoise"},
    Alias{"Sampling", "--seed", "N", "sampling.seed"},
    Alias{"Camera", "--eye", "X,Y,Z", "camera.eye"},
    Alias{"Camera", "--target", "X,Y,Z", "camera.target"},
    Alias{"Camera", "--up", "X,Y,Z", "camera.up"},
    Alias{"Camera", "--fov", "DEGREES", "camera.fov"},
    Alias{"Camera", "--projection", "NAME", "camera.projection"},
    Alias{"Camera", "--view", "NAME", "camera.view", "Frames the scene from a corner; dimetric is 2:1",
          expand_view},
    Alias{"Camera", "--f-number", "N", "camera.lens.f_number",
          "Gives depth of field; a smaller number blurs more"},
    Alias{"Camera", "--focus", "DISTANCE", "camera.lens.focus_distance"},
    Alias{"Scene", "--env", "FILE|R,G,B|sky", nullptr, "A map or a constant radiance; or the sun and sky",
          expand_environment},
    Alias{"Scene", "--env-rotation", "DEGREES", "environment.rotation"},
    Alias{"Scene", "--time-of-day", "HOUR", nullptr, "Places the sun, as in 17.5 or 17:30", expand_hour},
    Alias{"Scene", "--fog", "DENSITY", "fog.density", "Fog that hides what is about 1 / DENSITY away"},
    Alias{"Scene", "--ground", "NAME", "ground.mode"},
    Alias{"Scene", "--set", "PATH=VALUE", nullptr, "Any setting in `voxlume parameters`", expand_set},
    Alias{"Frames", "--fps", "N", "sampling.fps"},
    Alias{"Frames", "--still", nullptr, nullptr, "Holds the scene as it is in frame 0", expand_still},
};

}  // namespace

std::span<const Alias> aliases() { return table; }

std::string Alias::description() const {
  if (parameter == nullptr) return help;
  static const std::vector<Parameter> all = parameters<Settings>();
  const Parameter& named = *std::ranges::find(all, parameter, &Parameter::name);
  std::string text = help != nullptr ? help : named.help;
  if (named.choices.empty()) return text;
  return fmt::format("{}\n({})", text, fmt::join(named.choices, ", "));
}

std::vector<Assignment> Alias::assignments(const std::string& value) const {
  auto result = expand != nullptr ? expand(value) : std::vector(1, Assignment{parameter, value});
  Scene trial;
  assign(result, trial);
  return result;
}

}  // namespace voxlume::app
