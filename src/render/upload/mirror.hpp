#pragma once

#include <algorithm>

#include "accel/pool.hpp"
#include "device/device.hpp"

namespace voxlume::render {

/// Where kernels can read an array. An empty table still has a first item, for idle lanes to read; an empty
/// vector is never read.
template <class Array>
auto mirrored(device::Device& device, std::size_t slot, const Array& array, bool changed = true) {
  constexpr bool is_table = requires { array.bytes(); };
  const std::span items(array.data(), std::max<std::size_t>(array.size(), is_table ? 1 : 0));
  const std::span<const std::byte> bytes = std::as_bytes(items);
  return static_cast<typename decltype(items)::const_pointer>(
      device.mirror(slot, bytes, {&bytes, changed && !bytes.empty() ? 1u : 0u}));
}

/// The same for a pool, which must keep its slot. Only what has changed in it is uploaded.
template <class T>
const T* mirrored(device::Device& device, std::size_t slot, accel::Pool<T>& pool) {
  return static_cast<const T*>(device.mirror(slot, std::as_bytes(pool.storage()), pool.take_changes()));
}

}  // namespace voxlume::render
