#include "option_values.hpp"

#include <algorithm>
#include <charconv>

#include <voxlume/parameters.hpp>

#include <voxlume/convert.hpp>

#include "errors.hpp"

namespace voxlume::app {
namespace {

constexpr int most_frames = 1'000'000;
constexpr int most_threads = 1024;
constexpr int most_directions = 360;

std::optional<int> parse_natural(std::string_view text) {
  int number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end() || number < 0) return std::nullopt;
  return number;
}

/// `names` are in the order of the enumerators.
template <class Enum>
Enum parse_choice(std::string_view noun, std::string_view text, const std::vector<std::string>& names) {
  const auto name = std::ranges::find(names, text);
  if (name == names.end()) fail("{}", unknown_name(noun, text, names));
  return static_cast<Enum>(name - names.begin());
}

}  // namespace

FrameRange parse_frames(std::string_view text) {
  const std::size_t colon = text.find(':');
  const auto first = parse_natural(text.substr(0, colon));
  const auto last = colon == std::string_view::npos ? first : parse_natural(text.substr(colon + 1));
  if (!first || !last || *last < *first)
    fail("expected A:B with 0 <= A <= B, such as 0:59, not \"{}\"", text);
  if (*last - *first >= most_frames) fail("one run renders at most {} frames", most_frames);
  return {*first, *last};
}

Double3 parse_point(std::string_view text) {
  Camera camera;
  try {
    set_parameter(camera, "eye", text);
    return camera.eye.value();
  } catch (const std::exception&) {
    fail("expected a point X,Y,Z, such as 0,2,-5, not \"{}\"", text);
  }
}

double parse_hour(std::string_view text) {
  std::string number(text);
  if (const std::size_t colon = text.find(':'); colon != std::string_view::npos) {
    const auto hours = parse_natural(text.substr(0, colon)), minutes = parse_natural(text.substr(colon + 1));
    if (!hours || !minutes || *minutes > 59) fail("expected a time such as 17:30, not \"{}\"", text);
    number = to_text(*hours + *minutes / 60.0);
  }
  Settings settings;
  set_parameter(settings, "sun.hour", number);
  if (!settings.sun.hour) fail("expected a time such as 17:30, not \"{}\"", text);
  return *settings.sun.hour;
}

Turned parse_turned(std::string_view text) {
  return parse_choice<Turned>("choice", text, {"camera", "model"});
}

int parse_directions(std::string_view text) {
  const auto directions = parse_natural(text);
  if (!directions || *directions < 1 || *directions > most_directions)
    fail("expected a number of directions from 1 to {}, such as 8, not \"{}\"", most_directions, text);
  return *directions;
}

DeviceKind parse_device(std::string_view text) {
  return parse_choice<DeviceKind>("device", text, {"auto", "cpu", "cuda"});
}

int parse_resolution(std::string_view text) {
  const int cells = parse_natural(text).value_or(0);
  if (cells < 1 || cells > VoxelizeOptions::most_resolution)
    fail("expected a whole number from 1 to {}, not \"{}\"", VoxelizeOptions::most_resolution, text);
  return cells;
}

int parse_threads(std::string_view text) {
  const auto threads = parse_natural(text);
  if (!threads || *threads > most_threads) {
    fail("expected a whole number from 1 to {}, or 0 for one on each core, not \"{}\"", most_threads, text);
  }
  return *threads;
}

}  // namespace voxlume::app
