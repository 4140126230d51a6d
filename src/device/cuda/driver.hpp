/// NVIDIA's driver, opened at run time so that one program runs with or without it.
#pragma once

#include <cuda.h>

#include <string_view>

/// `cuda.h` turns some of these names into those of their current versions, which are the ones looked up.
#define VOXLUME_DRIVER_FUNCTIONS(X) \
  X(cuInit)                         \
  X(cuGetErrorString)               \
  X(cuDeviceGetCount)               \
  X(cuDeviceGet)                    \
  X(cuDeviceGetName)                \
  X(cuDeviceGetAttribute)           \
  X(cuDeviceTotalMem)               \
  X(cuDevicePrimaryCtxRetain)       \
  X(cuDevicePrimaryCtxRelease)      \
  X(cuCtxPushCurrent)               \
  X(cuCtxPopCurrent)                \
  X(cuModuleLoadData)               \
  X(cuModuleUnload)                 \
  X(cuModuleGetFunction)            \
  X(cuMemGetInfo)                   \
  X(cuMemAlloc)                     \
  X(cuMemFree)                      \
  X(cuMemcpyHtoD)                   \
  X(cuMemcpyDtoH)                   \
  X(cuLaunchKernel)                 \
  X(cuEventCreate)                  \
  X(cuEventDestroy)                 \
  X(cuEventRecord)                  \
  X(cuEventSynchronize)             \
  X(cuEventElapsedTime)

/// Calls a function of the driver, and throws `device::Failure` if it fails.
#define VOXLUME_CUDA(function, ...) \
  ::voxlume::cuda::check(::voxlume::cuda::driver().function(__VA_ARGS__), #function)

namespace voxlume::cuda {

struct Driver {
#define VOXLUME_MEMBER(name) decltype(&::name) name;
  VOXLUME_DRIVER_FUNCTIONS(VOXLUME_MEMBER)
#undef VOXLUME_MEMBER
};

/// Opens and starts the driver at the first call. Throws `device::Failure` if there is none, or it is old.
const Driver& driver();

void check(CUresult result, std::string_view function);

}  // namespace voxlume::cuda
