#include "io/material_ranges.hpp"

#include <fmt/core.h>

#include <cmath>

#include <voxlume/parameters.hpp>

namespace voxlume::io {
namespace {

/// NaN becomes the lowest.
double nearest_in(Range range, double value) {
  if (range.open) range = {range.lowest + 1e-9, range.highest * 0.999};
  return std::fmin(std::fmax(value, range.lowest), range.highest);
}

}  // namespace

std::string clamp_to_ranges(Material& material) {
  static const std::vector<Parameter> all = parameters<Material>();
  std::string first;
  for (const Parameter& parameter : all) {
    const ParameterValue value = get_parameter(material, parameter.name);
    ParameterValue nearest = value;
    if (auto* number = std::get_if<double>(&nearest)) *number = nearest_in(parameter.range, *number);
    if (auto* color = std::get_if<Double3>(&nearest)) {
      for (int i = 0; i < 3; ++i) (*color)[i] = nearest_in(parameter.range, (*color)[i]);
    }
    if (nearest == value) continue;
    set_parameter_value(material, parameter.name, nearest);
    if (first.empty())
      first = fmt::format("{} is {}, but takes {}", parameter.name, to_text(value), parameter.takes());
  }
  return first;
}

}  // namespace voxlume::io
