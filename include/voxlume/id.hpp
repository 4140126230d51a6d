#pragma once

#include <cstdint>

namespace voxlume {

/// Names a `T` in the `Scene` that returned it, and in its copies, until it is removed. The default names
/// nothing.
template <class T>
struct Id {
  static constexpr std::uint32_t none = ~0u;
  std::uint32_t index = none;
  std::uint32_t generation = 0;  ///< Tells it from whatever has the same index before or after.

  explicit operator bool() const { return index != none; }
  bool operator==(const Id&) const = default;
};

}  // namespace voxlume
