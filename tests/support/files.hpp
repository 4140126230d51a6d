/// Scratch folders and the optional corpus of real files.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include <voxlume/error.hpp>

namespace voxlume::testing {

/// A new folder that is removed with this object.
class Scratch {
 public:
  Scratch() {
    std::string pattern = std::filesystem::temp_directory_path() / "voxlume-XXXXXX";
    folder_ = mkdtemp(pattern.data());
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { std::filesystem::remove_all(folder_); }

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return folder_ / name; }

  std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) {
    std::filesystem::create_directories((folder_ / name).parent_path());
    std::ofstream(folder_ / name, std::ios::binary) << bytes;
    return folder_ / name;
  }

 private:
  std::filesystem::path folder_;
};

/// The folder that VOXLUME_CORPUS names; empty without it.
inline std::filesystem::path corpus() {
  const char* folder = std::getenv("VOXLUME_CORPUS");
  return folder != nullptr ? folder : "";
}

/// Matches a callable that throws an `Error` whose message holds `text`.
inline auto fails_with(const std::string& text) {
  return ::testing::ThrowsMessage<Error>(::testing::HasSubstr(text));
}

}  // namespace voxlume::testing

#define VOXLUME_NEEDS_CORPUS() \
  if (::voxlume::testing::corpus().empty()) GTEST_SKIP() << "VOXLUME_CORPUS is not set"
