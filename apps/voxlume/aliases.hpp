/// The options that are other names for parameters.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <voxlume/scene.hpp>

namespace voxlume::app {

/// What `--set PARAMETER=TEXT` says.
struct Assignment {
  std::string parameter, text;
};

struct Alias {
  const char* group;
  const char* option;
  const char* value_name;
  /// The option sets this parameter, and takes its help from it.
  const char* parameter = nullptr;
  /// Or it has help of its own, and a function that tells what its value means.
  const char* help = nullptr;
  std::vector<Assignment> (*expand)(const std::string& value) = nullptr;

  [[nodiscard]] std::string description() const;
  /// Throws `Error` if the parameters do not take the value.
  [[nodiscard]] std::vector<Assignment> assignments(const std::string& value) const;
};

std::span<const Alias> aliases();

/// Lays the command line over the settings and cameras that came with the scene.
void assign(std::span<const Assignment> assignments, Scene& scene);

}  // namespace voxlume::app
