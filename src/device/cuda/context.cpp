/// Releasing fails only in a context that has failed already, which the call that found it has reported, or
/// after the driver has shut down. So its result is the one that nothing looks at.
#include "device/cuda/context.hpp"

namespace voxlume::cuda {

Context::Context(CUdevice card) {
  CUcontext context = nullptr;
  VOXLUME_CUDA(cuDevicePrimaryCtxRetain, &context, card);
  handle_.reset(context, [card](CUcontext) { driver().cuDevicePrimaryCtxRelease(card); });
}

void Context::pop() {
  CUcontext popped = nullptr;
  driver().cuCtxPopCurrent(&popped);
}

template <class T, class Release>
std::shared_ptr<T> Context::own(T* resource, Release release) const {
  return {resource, [context = handle_, release](T* doomed) {
            if (driver().cuCtxPushCurrent(context.get()) != CUDA_SUCCESS) return;
            release(doomed);
            pop();
          }};
}

std::shared_ptr<CUmod_st> Context::load(const void* fatbin) const {
  const Current current(*this);
  CUmodule module = nullptr;
  VOXLUME_CUDA(cuModuleLoadData, &module, fatbin);
  return own(module, driver().cuModuleUnload);
}

std::shared_ptr<CUevent_st> Context::make_event() const {
  const Current current(*this);
  CUevent event = nullptr;
  VOXLUME_CUDA(cuEventCreate, &event, CU_EVENT_DEFAULT);
  return own(event, driver().cuEventDestroy);
}

std::shared_ptr<void> Context::allocate(std::size_t bytes) const {
  const Current current(*this);
  CUdeviceptr memory = 0;
  VOXLUME_CUDA(cuMemAlloc, &memory, bytes);
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return own(reinterpret_cast<void*>(memory), [](void* pointer) { driver().cuMemFree(address(pointer)); });
}

}  // namespace voxlume::cuda
