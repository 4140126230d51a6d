/// The GPU's kernels, for one lane of the CPU.
#include "device/gpu/target/stage_kernels.hpp"

namespace voxlume::VOXLUME_TARGET {
namespace {

/// Apart, as the compiler's time grows faster than a function's length.
template <void (*kernel)(const gpu::Launch&, int)>
[[gnu::noinline]] void run_range(const gpu::Launch& launch, int begin, int end) {
  for (int i = begin; i < end; ++i) kernel(launch, i);
}

}  // namespace

void run_kernel(gpu::Kernel kernel, const gpu::Launch& launch, int begin, int end) {
#define VOXLUME_CASE(name) \
  case gpu::Kernel::name: return run_range<name>(launch, begin, end);
  switch (kernel) { VOXLUME_GPU_KERNELS(VOXLUME_CASE) }
}

}  // namespace voxlume::VOXLUME_TARGET
