#pragma once

#include "device/device.hpp"
#include "device/gpu/machine.hpp"

namespace voxlume::gpu {

/// The GPU's schedule: a wave of paths takes each stage together, in queues that are packed at every bounce.
std::unique_ptr<device::Device> make_device(std::unique_ptr<Machine> machine);

}  // namespace voxlume::gpu
