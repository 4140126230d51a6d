#pragma once

#include <memory>

#include "device/cpu/kernels.hpp"
#include "device/device.hpp"

namespace voxlume::cpu {

/// Runs one target's kernels on every thread, reading scenes where they lie. Ray queries take one thread.
std::unique_ptr<device::Device> make_device(const Kernels& kernels);

}  // namespace voxlume::cpu
