#include "device/cuda/card.hpp"
#include "device/cuda/context.hpp"
#include "device/cuda/fatbin.hpp"
#include "operations.hpp"

namespace voxlume::testing {

void perform_on_cuda(Call* call) {
  static const cuda::Context context(cuda::best_card().handle);
  static const auto module = context.load(voxlume_fatbin);
  static const auto memory = context.allocate(sizeof(Call));

  const cuda::Context::Current current(context);
  CUfunction function = nullptr;
  CUdeviceptr address = cuda::address(memory.get());
  void* argument = &address;
  VOXLUME_CUDA(cuModuleGetFunction, &function, module.get(), "perform");
  VOXLUME_CUDA(cuMemcpyHtoD, address, call, sizeof(Call));
  VOXLUME_CUDA(cuLaunchKernel, function, 1, 1, 1, 1, 1, 1, 0, nullptr, &argument, nullptr);
  VOXLUME_CUDA(cuMemcpyDtoH, call, address, sizeof(Call));
}

}  // namespace voxlume::testing
