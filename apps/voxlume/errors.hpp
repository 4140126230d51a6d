#pragma once

#include <fmt/core.h>

#include <utility>

#include <voxlume/error.hpp>

namespace voxlume::app {

enum ExitStatus { exit_done = 0, exit_failed = 1, exit_usage = 2 };

/// The command line is wrong, whatever the files hold.
class UsageError : public Error {
 public:
  using Error::Error;
};

template <class Kind = Error, class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Kind(fmt::format(format, std::forward<Args>(args)...));
}

/// Runs `work`, which checks what `option` was given, and makes its failure one of usage.
template <class Work>
auto checking_option(std::string_view option, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    fail<UsageError>("{}: {}", option, error.what());
  }
}

}  // namespace voxlume::app
