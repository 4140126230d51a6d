#include "params/value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include "base/fail.hpp"

namespace voxlume {
namespace {

using Kind = Parameter::Kind;

bool contains(const Range& range, double x) {
  return range.open ? x > range.lowest && x < range.highest : x >= range.lowest && x <= range.highest;
}

bool contains(const Range& range, Double3 v) {
  return contains(range, v.x) && contains(range, v.y) && contains(range, v.z);
}

std::string in_words(const Range& range) {
  if (range.open) return fmt::format("above {:.10g} and under {:.10g}", range.lowest, range.highest);
  return fmt::format("from {:.10g} to {:.10g}", range.lowest, range.highest);
}

std::optional<double> parse_number(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return number;
}

std::optional<Double3> parse_vector(std::string_view text) {
  Double3 vector;
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t end = axis < 2 ? text.find(',') : text.size();
    const auto number = parse_number(text.substr(0, end));
    if (!number || end == std::string_view::npos) return std::nullopt;
    vector[axis] = *number;
    if (axis < 2) text.remove_prefix(end + 1);
  }
  return vector;
}

std::optional<Double3> parse_srgb(std::string_view text) {
  if (text.size() != 7 || text[0] != '#') return std::nullopt;
  unsigned bits = 0;
  if (std::from_chars(text.begin() + 1, text.end(), bits, 16).ptr != text.end()) return std::nullopt;
  const auto channel = [&](int shift) {
    return srgb_to_linear(static_cast<float>(bits >> shift & 255) / 255);
  };
  return Double3{channel(16), channel(8), channel(0)};
}

std::optional<double> as_number(const ParameterValue& value) {
  if (const auto* integer = std::get_if<int>(&value)) return *integer;
  if (const auto* number = std::get_if<double>(&value)) return *number;
  return std::nullopt;
}

std::optional<Double3> as_vector(const ParameterValue& value, Kind kind) {
  if (const auto* vector = std::get_if<Double3>(&value)) return *vector;
  if (kind != Kind::color) return std::nullopt;
  if (const auto* text = std::get_if<std::string>(&value)) return parse_srgb(*text);
  if (const auto grey = as_number(value)) return Double3{*grey, *grey, *grey};
  return std::nullopt;
}

}  // namespace

std::string Parameter::takes() const {
  std::string words;
  switch (kind) {
    case Kind::flag: words = "true or false"; break;
    case Kind::integer: words = "a whole number " + in_words(range); break;
    case Kind::number: words = "a number " + in_words(range); break;
    case Kind::vector: words = "three numbers " + in_words(range); break;
    case Kind::color: words = "a colour " + in_words(range); break;
    case Kind::choice: words = fmt::format("one of {}", fmt::join(choices, ", ")); break;
  }
  return optional ? words + ", or auto" : words;
}

std::string to_text(const ParameterValue& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  if (const auto* v = std::get_if<Double3>(&value)) return fmt::format("{},{},{}", v->x, v->y, v->z);
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto number = as_number(value)) return fmt::format("{}", *number);
  return "auto";
}

namespace params {

ParameterValue checked(const Parameter& parameter, const ParameterValue& value) {
  const auto* text = std::get_if<std::string>(&value);
  const bool automatic =
      std::holds_alternative<std::monostate>(value) || (text != nullptr && *text == "auto");
  if (automatic && parameter.optional) return {};

  const auto number = as_number(value);
  switch (parameter.kind) {
    case Kind::flag:
      if (std::holds_alternative<bool>(value)) return value;
      if (text != nullptr && (*text == "on" || *text == "off")) return *text == "on";
      break;
    case Kind::integer:
      if (number && contains(parameter.range, *number) && *number == std::floor(*number)) {
        return static_cast<int>(*number);
      }
      break;
    case Kind::number:
      if (number && contains(parameter.range, *number)) return *number;
      break;
    case Kind::vector:
    case Kind::color:
      if (const auto v = as_vector(value, parameter.kind); v && contains(parameter.range, *v)) return *v;
      break;
    case Kind::choice:
      if (text == nullptr && !automatic) break;
      if (std::ranges::contains(parameter.choices, to_text(value))) return to_text(value);
      fail("{}", unknown_name(parameter.name, to_text(value), parameter.choices));
  }
  fail("{} must be {}{}, not {}", parameter.name, parameter.takes(),
       parameter.kind == Parameter::Kind::color ? " (three numbers, or \"#rrggbb\")" : "",
       text != nullptr ? fmt::format("\"{}\"", *text) : to_text(value));
}

ParameterValue parse_value(std::string_view text) {
  if (text == "true" || text == "false") return text == "true";
  if (const auto number = parse_number(text)) return *number;
  if (const auto vector = parse_vector(text)) return *vector;
  return std::string(text);
}

double widen(float number) {
  std::array<char, 32> digits{};
  double result = number;
  std::from_chars(digits.begin(), std::to_chars(digits.begin(), digits.end(), number).ptr, result);
  return result;
}

}  // namespace params
}  // namespace voxlume
