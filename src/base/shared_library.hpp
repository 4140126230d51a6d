#pragma once

#include <string>

namespace voxlume {

/// A library that is loaded at run time, and stays loaded.
class SharedLibrary {
 public:
  explicit SharedLibrary(const char* name);

  /// Whether it was found.
  explicit operator bool() const { return handle_ != nullptr; }

  /// Why it was not.
  [[nodiscard]] const std::string& failure() const { return failure_; }

  /// Sets `function` to the library's of this name, and returns whether there is one.
  template <class Function>
  bool find(const char* name, Function*& function) const {
    function = reinterpret_cast<Function*>(address_of(name));
    return function != nullptr;
  }

 private:
  [[nodiscard]] void* address_of(const char* name) const;

  void* handle_;
  std::string failure_;
};

}  // namespace voxlume
