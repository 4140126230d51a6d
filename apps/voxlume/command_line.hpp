#pragma once

#include <functional>

namespace voxlume::app {

/// The work that the arguments ask for, which returns an exit status. Throws `UsageError`.
std::function<int()> parse_command_line(int argc, const char* const* argv);

}  // namespace voxlume::app
