/// Parameters from all over their ranges.
#pragma once

#include <random>

#include <voxlume/parameters.hpp>

namespace voxlume::testing {

/// Either end, just inside either end, or anywhere between.
inline double extreme_in(Range range, std::mt19937& random) {
  const double u = 0x1p-32 * static_cast<double>(random()), near = std::pow(1e-14, u);
  const double shares[] = {0, 1, near, 1 - near, u}, inset = range.open ? 1e-30 : 0;
  const double share = std::clamp(shares[random() % 5], inset, range.open ? 0.999 : 1);
  return std::lerp(range.lowest, range.highest, share);
}

/// Changes about half of the parameters whose names start with `prefix`.
template <class Owner>
void take_to_extremes(Owner& owner, std::mt19937& random, std::string_view prefix = "") {
  static const std::vector<Parameter> all = parameters<Owner>();
  for (const Parameter& parameter : all) {
    if (!parameter.name.starts_with(prefix) || random() % 2 == 0) continue;
    const auto number = [&] { return extreme_in(parameter.range, random); };
    const auto set = [&](const ParameterValue& value) { set_parameter_value(owner, parameter.name, value); };
    if (parameter.kind == Parameter::Kind::flag) set(random() % 4 == 0);
    if (parameter.kind == Parameter::Kind::integer) set(static_cast<int>(number()));
    if (parameter.kind == Parameter::Kind::number) set(number());
    if (parameter.kind == Parameter::Kind::color) set(Double3{number(), number(), number()});
  }
}

/// The parameters that differ from their defaults.
template <class Owner>
std::string describe(const Owner& owner) {
  std::string text;
  for (const Parameter& parameter : parameters<Owner>()) {
    const ParameterValue value = get_parameter(owner, parameter.name);
    if (value != parameter.default_value) text += parameter.name + " " + to_text(value) + ", ";
  }
  return text;
}

}  // namespace voxlume::testing
