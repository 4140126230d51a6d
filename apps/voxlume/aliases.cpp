#include "aliases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include <voxlume/parameters.hpp>

#include "errors.hpp"

namespace voxlume::app {
namespace {

std::vector<Assignment> expand_size(const std::string& value) {
  const std::size_t cross = value.find_first_of("xX");
  if (cross == std::string::npos) fail("expected WIDTHxHEIGHT, such as 1280x720, not \"{}\"", value);
  return {{"film.width", value.substr(0, cross)}, {"film.height", value.substr(cross + 1)}};
}

std::vector<Assignment> expand_environment(const std::string& value) {
  if (value == "sky") return {{"environment.radiance", "auto"}};
  if (value.find_first_of("0123456789+-.#") != 0) fail("expected R,G,B or sky, not \"{}\"", value);
  return {{"environment.radiance", value}, {"sun.irradiance", "auto"}};
}

std::vector<Assignment> expand_set(const std::string& value) {
  const std::size_t equals = value.find('=');
  if (equals == std::string::npos) fail("expected PATH=VALUE, such as sun.elevation=15, not \"{}\"", value);
  return {{value.substr(0, equals), value.substr(equals + 1)}};
}

constexpr std::array table{
    Alias{"Picture", "--size", "WxH", nullptr, "Width and height in pixels", expand_size},
    Alias{"Picture", "--filter", "NAME", "film.filter"},
    Alias{"Picture", "--tonemap", "NAME", "film.tonemap"},
    Alias{"Picture", "--exposure", "EV", "film.exposure"},
    Alias{"Sampling", "--mode", "NAME", "sampling.mode"},
    Alias{"Sampling", "--spp", "N", "sampling.spp"},
    Alias{"Sampling", "--time-limit", "SECONDS", "sampling.time_limit"},
    Alias{"Sampling", "--bounces", "N", "sampling.bounces"},
    Alias{"Sampling", "--denoise", "NAME", "sampling.denoise"},
    Alias{"Sampling", "--seed", "N", "sampling.seed"},
    Alias{"Camera", "--eye", "X,Y,Z", "camera.eye"},
    Alias{"Camera", "--target", "X,Y,Z", "camera.target"},
    Alias{"Camera", "--up", "X,Y,Z", "camera.up"},
    Alias{"Camera", "--fov", "DEGREES", "camera.fov"},
    Alias{"Camera", "--projection", "NAME", "camera.projection"},
    Alias{"Scene", "--env", "R,G,B|sky", nullptr, "A constant radiance, or the sun and sky",
          expand_environment},
    Alias{"Scene", "--ground", "NAME", "ground.mode"},
    Alias{"Scene", "--set", "PATH=VALUE", nullptr, "Any setting in `voxlume parameters`", expand_set},
};

}  // namespace

std::span<const Alias> aliases() { return table; }

std::string Alias::description() const {
  if (help != nullptr) return help;
  static const std::vector<Parameter> all = parameters<Settings>();
  const Parameter& named = *std::ranges::find(all, parameter, &Parameter::name);
  if (named.choices.empty()) return named.help;
  return fmt::format("{}\n({})", named.help, fmt::join(named.choices, ", "));
}

std::vector<Assignment> Alias::assignments(const std::string& value) const {
  auto result = expand != nullptr ? expand(value) : std::vector<Assignment>{{parameter, value}};
  Settings trial;
  for (const Assignment& assignment : result) set_parameter(trial, assignment.parameter, assignment.text);
  return result;
}

void assign(std::span<const Assignment> assignments, Scene& scene) {
  constexpr std::string_view prefix = "camera.";
  for (const auto& [parameter, text] : assignments) {
    set_parameter(scene.settings, parameter, text);
    if (!parameter.starts_with(prefix)) continue;
    // Saying where to stand overrules the file's cameras; a change of lens or aim applies to them.
    const std::string member = parameter.substr(prefix.size());
    if (member == "eye" || member == "azimuth" || member == "elevation") scene.cameras.clear();
    for (NamedCamera& named : scene.cameras) set_parameter(named.camera, member, text);
  }
}

}  // namespace voxlume::app
