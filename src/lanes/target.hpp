/// Kernels are compiled once for each target, in the namespace that the build names with VOXLUME_TARGET.
#pragma once

#include <type_traits>

#if defined(__CUDACC__)
#define VOXLUME_KERNEL __device__ __forceinline__
#define VOXLUME_LAMBDA
#define VOXLUME_UNROLL _Pragma("unroll")
#elif defined(__SANITIZE_ADDRESS__)
// Instrumented code is too large to inline everywhere.
#define VOXLUME_KERNEL inline
#define VOXLUME_LAMBDA
#define VOXLUME_UNROLL
#else
#define VOXLUME_KERNEL [[gnu::always_inline]] inline
#define VOXLUME_LAMBDA __attribute__((always_inline))
#define VOXLUME_UNROLL _Pragma("GCC unroll 32")
#endif

// For long work that many scenes never need: out of line on a CPU, where the call costs nothing beside it.
#if defined(__CUDACC__)
#define VOXLUME_RARE VOXLUME_KERNEL
#else
#define VOXLUME_RARE [[gnu::noinline]] inline
#endif

namespace voxlume {

template <class T>
concept WholeNumber = std::is_integral_v<T> || std::is_enum_v<T>;

}  // namespace voxlume
