#pragma once

#include <cstdint>

namespace voxlume {

/// Names a `T` in the `Scene` that returned it. The default names nothing.
template <class T>
struct Id {
  static constexpr std::uint32_t none = ~0u;
  std::uint32_t index = none;

  explicit operator bool() const { return index != none; }
  bool operator==(const Id&) const = default;
};

}  // namespace voxlume
