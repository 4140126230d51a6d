#include "base/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <system_error>
#include <utility>

#include "base/fail.hpp"

namespace voxlume {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_with_errno() { fail("{}", std::generic_category().message(errno)); }

/// Passes on what a system call returned, unless it failed.
template <class Result>
Result checked(Result result) {
  if (result < 0) fail_with_errno();
  return result;
}

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(checked(number)) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  [[nodiscard]] int number() const { return number_; }
  /// Some file systems report a failed write only here.
  void close() { checked(::close(std::exchange(number_, -1))); }

 private:
  int number_;
};

struct stat regular_file_status(const fs::path& path) {
  struct stat status{};
  checked(::stat(path.c_str(), &status));
  if (S_ISDIR(status.st_mode)) fail("it is a folder, not a file");
  if (!S_ISREG(status.st_mode)) fail("it is not a regular file");
  return status;
}

/// Where a chain of symbolic links ends, whether or not a file is there yet.
fs::path follow_links(fs::path path) {
  constexpr int most_links = 40;
  for (int i = 0; i < most_links; ++i) {
    std::error_code not_a_link;
    const fs::path target = fs::read_symlink(path, not_a_link);
    if (not_a_link) return path;
    path = path.parent_path() / target;
  }
  fail("its symbolic links form a loop");
}

/// Creates a file beside `path`, so that a rename stays on one file system, and names it in `temporary`.
int create_beside(const fs::path& path, fs::path& temporary) {
  static std::atomic<unsigned> serial = 0;
  while (true) {
    temporary = path.parent_path() / fmt::format(".voxlume-{}-{}.tmp", ::getpid(), serial++);
    const int number = ::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (number >= 0 || errno != EEXIST) return number;
  }
}

void replace_file(const fs::path& path, std::string_view bytes, bool durably) {
  const fs::path target = follow_links(path);
  const bool replacing = ::access(target.c_str(), F_OK) == 0;
  const mode_t permissions = replacing ? regular_file_status(target).st_mode & 0777 : 0;
  // A rename asks only the folder's permission, and would replace a file that its owner has protected.
  if (replacing) checked(::access(target.c_str(), W_OK));

  fs::path temporary;
  Descriptor file(create_beside(target, temporary));
  try {
    // This fails only where the file system has no permissions to keep.
    if (replacing) ::fchmod(file.number(), permissions);
    while (!bytes.empty()) {
      const ssize_t count = ::write(file.number(), bytes.data(), bytes.size());
      if (count < 0 && errno == EINTR) continue;
      bytes.remove_prefix(checked(count));
    }
    if (durably) checked(::fsync(file.number()));
    file.close();
    checked(::rename(temporary.c_str(), target.c_str()));
  } catch (...) {
    ::unlink(temporary.c_str());
    throw;
  }
  if (!durably) return;
  // The new name is part of the folder.
  const Descriptor folder(::open((target.parent_path() / ".").c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  checked(::fsync(folder.number()));
}

}  // namespace

std::uint64_t regular_file_size(const fs::path& path) { return regular_file_status(path).st_size; }

std::string read_file(const fs::path& path) {
  // The kind is checked first, since merely opening a pipe can wait for ever.
  std::string bytes(regular_file_size(path), '\0');
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = ::read(file.number(), bytes.data() + done, bytes.size() - done);
    if (count < 0 && errno == EINTR) continue;
    if (count == 0) bytes.resize(done);
    done += checked(count);
  }
  return bytes;
}

void write_file(const fs::path& path, std::string_view bytes) { replace_file(path, bytes, false); }

void write_file_durably(const fs::path& path, std::string_view bytes) { replace_file(path, bytes, true); }

std::string extension_of(const fs::path& path) {
  std::string extension = path.extension().string();
  for (char& c : extension) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return extension;
}

}  // namespace voxlume
