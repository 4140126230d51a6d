#pragma once

#include "device/cuda/driver.hpp"
#include "device/gpu/machine.hpp"

namespace voxlume::cuda {

/// Loads the kernels into the card's primary context, which other libraries in the process may share.
std::unique_ptr<gpu::Machine> make_machine(CUdevice card);

}  // namespace voxlume::cuda
