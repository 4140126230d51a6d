#include "device/cuda/cuda_machine.hpp"

#include <algorithm>
#include <array>

asm(".pushsection .rodata\n"
    ".balign 16\n"
    "voxlume_fatbin:\n"
    ".incbin \"" VOXLUME_FATBIN
    "\"\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const char voxlume_fatbin[];

namespace voxlume::cuda {
namespace {

/// Makes a context this thread's for a while, and then gives the thread back the one that it had.
class Current {
 public:
  explicit Current(CUcontext context) { VOXLUME_CUDA(cuCtxPushCurrent, context); }
  Current(const Current&) = delete;
  Current& operator=(const Current&) = delete;
  ~Current() {
    CUcontext popped = nullptr;
    driver().cuCtxPopCurrent(&popped);
  }
};

CUdeviceptr address(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

/// Everything runs in the default stream, where copies and launches keep their order.
class CudaMachine final : public gpu::Machine {
 public:
  explicit CudaMachine(CUdevice card) {
    CUcontext context = nullptr;
    VOXLUME_CUDA(cuDevicePrimaryCtxRetain, &context, card);
    context_.reset(context, [card](CUcontext) { driver().cuDevicePrimaryCtxRelease(card); });

    const Current current(context);
    CUmodule module = nullptr;
    VOXLUME_CUDA(cuModuleLoadData, &module, voxlume_fatbin);
    module_ = own(module, driver().cuModuleUnload);
    for (int i = 0; i < gpu::kernel_count; ++i)
      VOXLUME_CUDA(cuModuleGetFunction, &functions_[i], module, gpu::kernel_names[i]);
    for (auto& owned : events_) {
      CUevent event = nullptr;
      VOXLUME_CUDA(cuEventCreate, &event, CU_EVENT_DEFAULT);
      owned = own(event, driver().cuEventDestroy);
    }
    // A path takes under 300 bytes, so the queues take at most a seventh of what is free.
    std::size_t free = 0, total = 0;
    VOXLUME_CUDA(cuMemGetInfo, &free, &total);
    most_paths_ = std::clamp<std::size_t>(free / 2048, 1 << 16, 1 << 22);
  }

  [[nodiscard]] std::size_t most_paths() const override { return most_paths_; }

  Memory allocate(std::size_t bytes) override {
    const Current current(context_.get());
    CUdeviceptr memory = 0;
    VOXLUME_CUDA(cuMemAlloc, &memory, bytes);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return own(reinterpret_cast<std::byte*>(memory),
               [](void* pointer) { return driver().cuMemFree(address(pointer)); });
  }

  void upload(void* to, const void* from, std::size_t bytes) override {
    const Current current(context_.get());
    VOXLUME_CUDA(cuMemcpyHtoD, address(to), from, bytes);
  }

  void download(void* to, const void* from, std::size_t bytes) override {
    const Current current(context_.get());
    VOXLUME_CUDA(cuMemcpyDtoH, to, address(from), bytes);
  }

  void launch(gpu::Kernel kernel, const gpu::Launch& launch) override {
    const Current current(context_.get());
    const unsigned blocks = (launch.count + gpu::threads_per_block - 1) / gpu::threads_per_block;
    void* argument = const_cast<gpu::Launch*>(&launch);  // The driver only copies it.
    VOXLUME_CUDA(cuLaunchKernel, functions_[static_cast<int>(kernel)], blocks, 1, 1, gpu::threads_per_block,
                 1, 1, 0, nullptr, &argument, nullptr);
  }

  double time(const std::function<void()>& work) override {
    const Current current(context_.get());
    VOXLUME_CUDA(cuEventRecord, events_[0].get(), nullptr);
    work();
    VOXLUME_CUDA(cuEventRecord, events_[1].get(), nullptr);
    VOXLUME_CUDA(cuEventSynchronize, events_[1].get());
    float milliseconds = 0;
    VOXLUME_CUDA(cuEventElapsedTime, &milliseconds, events_[0].get(), events_[1].get());
    return milliseconds / 1000.0;
  }

 private:
  /// Releasing fails only in a context that has failed already, which the call that found it has reported.
  template <class T, class Release>
  std::shared_ptr<T> own(T* resource, Release release) const {
    return {resource, [context = context_, release](T* doomed) {
              CUcontext popped = nullptr;
              if (driver().cuCtxPushCurrent(context.get()) != CUDA_SUCCESS) return;
              release(doomed);
              driver().cuCtxPopCurrent(&popped);
            }};
  }

  std::shared_ptr<CUctx_st> context_;
  std::shared_ptr<CUmod_st> module_;
  std::array<std::shared_ptr<CUevent_st>, 2> events_;
  std::array<CUfunction, gpu::kernel_count> functions_{};
  std::size_t most_paths_ = 0;
};

}  // namespace

std::unique_ptr<gpu::Machine> make_machine(CUdevice card) { return std::make_unique<CudaMachine>(card); }

}  // namespace voxlume::cuda
