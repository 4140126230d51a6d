#pragma once

#include <algorithm>

#include "device/device.hpp"

namespace voxlume::render {

/// Where kernels can read an array. An empty table still has a first item, for idle lanes to read; an empty
/// vector is never read.
template <class Array>
auto mirrored(device::Device& device, std::size_t slot, const Array& array) {
  constexpr bool is_table = requires { array.bytes(); };
  const std::span items(array.data(), std::max<std::size_t>(array.size(), is_table ? 1 : 0));
  return static_cast<typename decltype(items)::const_pointer>(device.mirror(slot, std::as_bytes(items)));
}

}  // namespace voxlume::render
