/// Where the build left what these tests run. A pack, which moves them, says so in the environment.
#pragma once

#include <cstdlib>
#include <string>

namespace voxlume::testing {

inline std::string variable(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

inline std::string command_path() { return variable("VOXLUME_COMMAND", VOXLUME_COMMAND); }
inline std::string stand_in_folder() { return variable("VOXLUME_STAND_IN", VOXLUME_STAND_IN); }

}  // namespace voxlume::testing
