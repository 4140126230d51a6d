/// The GPU's kernels, for CUDA.
#include "device/gpu/target/stage_kernels.hpp"

// A grid constant can be read through a reference without each thread first making its own copy. Asking
// for only four blocks at a time lets a kernel have 128 registers, where the compiler would rather spill.
#define VOXLUME_ENTRY(name)                                                        \
  extern "C" __global__ void __launch_bounds__(voxlume::gpu::threads_per_block, 4) \
      name(const __grid_constant__ voxlume::gpu::Launch launch) {                  \
    const int i = blockIdx.x * blockDim.x + threadIdx.x;                           \
    if (i < launch.count) voxlume::VOXLUME_TARGET::name(launch, i);                \
  }
VOXLUME_GPU_KERNELS(VOXLUME_ENTRY)
