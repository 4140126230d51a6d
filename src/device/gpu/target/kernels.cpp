/// The GPU's kernels, for one lane of the CPU.
#include "device/gpu/target/stage_kernels.hpp"

namespace voxlume::VOXLUME_TARGET {

void run_kernel(gpu::Kernel kernel, const gpu::Launch& launch, int begin, int end) {
#define VOXLUME_CASE(name)                             \
  case gpu::Kernel::name:                              \
    for (int i = begin; i < end; ++i) name(launch, i); \
    return;
  switch (kernel) { VOXLUME_GPU_KERNELS(VOXLUME_CASE) }
}

}  // namespace voxlume::VOXLUME_TARGET
