/// Writing small files by hand, and loading them.
#pragma once

#include <algorithm>
#include <bit>
#include <string>

#include <voxlume/files.hpp>

#include "support/files.hpp"

namespace voxlume::testing {

template <std::endian order, class T>
std::string bytes_of(T value) {
  std::string bytes(reinterpret_cast<const char*>(&value), sizeof value);
  if (order != std::endian::native) std::ranges::reverse(bytes);
  return bytes;
}

template <class... T>
std::string little(T... values) {
  return (bytes_of<std::endian::little>(values) + ...);
}

template <class... T>
std::string big(T... values) {
  return (bytes_of<std::endian::big>(values) + ...);
}

inline Scene load(const std::string& name, std::string_view bytes) {
  return load_scene(Scratch().write(name, bytes));
}

inline void expect_refused(const std::string& name, std::string_view bytes, const std::string& cause) {
  EXPECT_THAT([&] { load(name, bytes); }, ::testing::AllOf(fails_with(name), fails_with(cause)));
}

/// Every shorter start of `bytes` must be an error that names the file.
template <class Load>
void expect_prefixes_refused(const std::string& name, std::string_view bytes, const Load& load_file) {
  Scratch scratch;
  EXPECT_NO_THROW(load_file(scratch.write(name, bytes)));
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THAT([&] { load_file(scratch.write(name, bytes.substr(0, size))); }, fails_with(name))
        << size << " bytes";
  }
}

inline void expect_prefixes_refused(const std::string& name, std::string_view bytes) {
  expect_prefixes_refused(name, bytes, [](const std::filesystem::path& path) { return load_scene(path); });
}

}  // namespace voxlume::testing
