#include "device/cuda/cuda_machine.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>

#include "device/cuda/context.hpp"
#include "device/cuda/fatbin.hpp"
#include "device/device.hpp"

namespace voxlume::cuda {
namespace {

using Current = Context::Current;

static_assert(sizeof(gpu::Launch) <= 4096, "the most that every driver lets a kernel's parameters take");

/// Everything runs in the default stream, where copies and launches keep their order.
class CudaMachine final : public gpu::Machine {
 public:
  explicit CudaMachine(CUdevice card)
      : context_(card),
        module_(context_.load(voxlume_fatbin)),
        events_{context_.make_event(), context_.make_event()} {
    const Current current(context_);
    for (int i = 0; i < gpu::kernel_count; ++i)
      VOXLUME_CUDA(cuModuleGetFunction, &functions_[i], module_.get(), gpu::kernel_names[i]);
    // A path takes under 400 bytes, so the queues take at most a fifth of what is free.
    std::size_t free = 0, total = 0;
    VOXLUME_CUDA(cuMemGetInfo, &free, &total);
    most_paths_ = std::clamp<std::size_t>(free / 2048, 1 << 16, 1 << 22);
  }

  [[nodiscard]] std::size_t most_paths() const override { return most_paths_; }

  Memory allocate(std::size_t bytes) override { return context_.allocate(bytes); }

  void upload(void* to, const void* from, std::size_t bytes) override {
    const Current current(context_);
    VOXLUME_CUDA(cuMemcpyHtoD, address(to), from, bytes);
  }

  void download(void* to, const void* from, std::size_t bytes) override {
    const Current current(context_);
    VOXLUME_CUDA(cuMemcpyDtoH, to, address(from), bytes);
  }

  void launch(gpu::Kernel kernel, const gpu::Launch& launch) override {
    start(functions_[static_cast<int>(kernel)], launch.count, &launch);
  }

  void run(const PassCode& code, const layout::PassArguments& arguments) override {
    if (code.fatbin == nullptr)
      throw device::Failure(fmt::format("the pass '{}' was built without CUDA", code.name));
    CUfunction& function = passes_[&code];
    if (function == nullptr) {
      std::shared_ptr<CUmod_st>& module = pass_modules_[code.fatbin];
      if (!module) module = context_.load(code.fatbin);
      const Current current(context_);
      VOXLUME_CUDA(cuModuleGetFunction, &function, module.get(), fmt::format("pass_{}", code.name).c_str());
    }
    start(function, arguments.width * arguments.height, &arguments);
  }

  double time(const std::function<void()>& work) override {
    const Current current(context_);
    VOXLUME_CUDA(cuEventRecord, events_[0].get(), nullptr);
    work();
    VOXLUME_CUDA(cuEventRecord, events_[1].get(), nullptr);
    VOXLUME_CUDA(cuEventSynchronize, events_[1].get());
    float milliseconds = 0;
    VOXLUME_CUDA(cuEventElapsedTime, &milliseconds, events_[0].get(), events_[1].get());
    return milliseconds / 1000.0;
  }

 private:
  void start(CUfunction function, int threads, const void* argument) {
    if (threads == 0) return;  // The driver refuses an empty grid.
    const Current current(context_);
    const unsigned blocks = (threads + gpu::threads_per_block - 1) / gpu::threads_per_block;
    void* copied = const_cast<void*>(argument);
    VOXLUME_CUDA(cuLaunchKernel, function, blocks, 1, 1, gpu::threads_per_block, 1, 1, 0, nullptr, &copied,
                 nullptr);
  }

  Context context_;
  std::map<const void*, std::shared_ptr<CUmod_st>> pass_modules_;
  std::map<const PassCode*, CUfunction> passes_;
  std::shared_ptr<CUmod_st> module_;
  std::array<std::shared_ptr<CUevent_st>, 2> events_;
  std::array<CUfunction, gpu::kernel_count> functions_{};
  std::size_t most_paths_ = 0;
};

}  // namespace

std::unique_ptr<gpu::Machine> make_machine(CUdevice card) { return std::make_unique<CudaMachine>(card); }

}  // namespace voxlume::cuda
