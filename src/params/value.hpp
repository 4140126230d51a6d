/// What a parameter accepts, whichever struct it belongs to.
#pragma once

#include <string_view>

#include <voxlume/parameters.hpp>

namespace voxlume::params {

/// `value` as the alternative that the parameter's kind calls for. Throws `Error` if it does not take it.
ParameterValue checked(const Parameter& parameter, const ParameterValue& value);

/// The flag or numbers that `text` spells, and failing that the text itself.
ParameterValue parse_value(std::string_view text);

/// The double that prints as `number` does: 0.3f is 0.3, and so lies in a range that ends there.
double widen(float number);

}  // namespace voxlume::params
