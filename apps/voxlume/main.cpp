#include <csignal>
#include <cstdio>
#include <exception>
#include <new>

#include "command_line.hpp"
#include "console.hpp"
#include "errors.hpp"

int main(int argc, char** argv) {
  using namespace voxlume::app;
  // Under a limit on file sizes, a write then fails and is cleaned up after, rather than ending the process.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const int status = parse_command_line(argc, argv)();
    if (std::fflush(stdout) != 0) fail("standard output cannot be written");
    return status;
  } catch (const UsageError& error) {
    Console console;
    console.error(error.what());
    console.note("See `voxlume --help` and `voxlume render --help`.");
    return exit_usage;
  } catch (const std::bad_alloc&) {
    Console().error("there is not enough memory");
  } catch (const std::exception& error) {
    Console().error(error.what());
  }
  return exit_failed;
}
