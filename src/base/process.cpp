#include "base/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <vector>

#include "base/fail.hpp"

namespace voxlume {
namespace {

/// Above those that a program is handed, so that handing it one file never closes another.
constexpr int least_descriptor = 10;

[[noreturn]] void fail_with(int error) { fail("{}", std::generic_category().message(error)); }

}  // namespace

ScratchFile::ScratchFile(const std::filesystem::path& folder) {
  std::string name = folder / ".voxlume-XXXXXX";
  const int first = ::mkostemp(name.data(), O_CLOEXEC);
  if (first < 0) fail_with(errno);
  ::unlink(name.c_str());
  descriptor_ = ::fcntl(first, F_DUPFD_CLOEXEC, least_descriptor);
  const int error = errno;
  ::close(first);
  if (descriptor_ < 0) fail_with(error);
}

ScratchFile::~ScratchFile() {
  unmap();
  ::close(descriptor_);
}

void ScratchFile::append(std::string_view bytes) const {
  ::lseek(descriptor_, 0, SEEK_END);
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(::write(descriptor_, bytes.data(), bytes.size()));
    if (count < 0) fail_with(errno);
    bytes.remove_prefix(count);
  }
}

std::string_view ScratchFile::bytes() {
  unmap();
  const off_t size = ::lseek(descriptor_, 0, SEEK_END);
  if (size <= 0) return {};
  void* start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor_, 0);
  if (start == MAP_FAILED) fail_with(errno);
  mapped_ = {static_cast<char*>(start), static_cast<std::size_t>(size)};
  return {mapped_.data(), mapped_.size()};
}

void ScratchFile::unmap() {
  if (!mapped_.empty()) ::munmap(mapped_.data(), mapped_.size());
  mapped_ = {};
}

bool run_program(std::span<const std::string> arguments, std::initializer_list<const ScratchFile*> files) {
  std::vector<char*> pointers;
  for (const std::string& argument : arguments) pointers.push_back(const_cast<char*>(argument.c_str()));
  pointers.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  int number = 0;
  for (const ScratchFile* file : files) {
    ::lseek(file->descriptor(), 0, SEEK_SET);
    ::posix_spawn_file_actions_adddup2(&actions, file->descriptor(), number++);
  }
  pid_t child = 0;
  const int error = ::posix_spawnp(&child, pointers[0], &actions, nullptr, pointers.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail_with(error);

  int status = 0;
  if (TEMP_FAILURE_RETRY(::waitpid(child, &status, 0)) < 0) fail_with(errno);
  return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

}  // namespace voxlume
