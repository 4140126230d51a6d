/// The options that are other names for parameters.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "overrides.hpp"

namespace voxlume::app {

struct Alias {
  const char* group;
  const char* option;
  const char* value_name;  ///< Null for a flag, whose value is "true".
  /// The option sets this parameter, and takes its help from it.
  const char* parameter = nullptr;
  const char* help = nullptr;  ///< In place of the parameter's.
  /// Tells what the value means, if that is more than the parameter's text.
  std::vector<Assignment> (*expand)(const std::string& value) = nullptr;

  [[nodiscard]] std::string description() const;
  /// Throws `Error` if the parameters do not take the value.
  [[nodiscard]] std::vector<Assignment> assignments(const std::string& value) const;
};

std::span<const Alias> aliases();

}  // namespace voxlume::app
