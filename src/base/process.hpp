/// Running another program on files that have no names.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace voxlume {

/// Takes its room from a folder's disk, but is in no folder, and so is gone however the process ends. All
/// its functions throw `Error` with the cause alone.
class ScratchFile {
 public:
  explicit ScratchFile(const std::filesystem::path& folder);
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile();

  /// A failure leaves a part of the bytes in it.
  void append(std::string_view bytes) const;
  /// Mapped, not copied, and good until the next call.
  std::string_view bytes();

  [[nodiscard]] int descriptor() const { return descriptor_; }

 private:
  void unmap();

  int descriptor_;
  std::span<char> mapped_;
};

/// Runs `arguments[0]` from the PATH, with no shell, and tells whether it succeeded. Its descriptors 0, 1, 2
/// and so on are the `files`, each at its start. Throws `Error` with the cause alone if it cannot be started.
bool run_program(std::span<const std::string> arguments, std::initializer_list<const ScratchFile*> files);

}  // namespace voxlume
