#pragma once

#include <exception>
#include <filesystem>
#include <new>

#include "base/fail.hpp"

namespace voxlume::io {

/// Runs `work`, and turns whatever it or a library under it throws into an `Error` that names the file.
template <class Work>
auto naming_file(const std::filesystem::path& path, const Work& work) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    fail("{}: there is not enough memory for it", path.string());
  } catch (const std::exception& error) {
    fail("{}: {}", path.string(), error.what());
  }
}

}  // namespace voxlume::io
