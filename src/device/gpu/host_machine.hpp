#pragma once

#include "device/gpu/machine.hpp"

namespace voxlume::gpu {

/// Runs a GPU's kernels, compiled for one lane, on the CPU's threads.
class HostMachine final : public Machine {
 public:
  [[nodiscard]] std::size_t most_paths() const override { return 1 << 15; }
  Memory allocate(std::size_t bytes) override;
  void upload(void* to, const void* from, std::size_t bytes) override;
  void download(void* to, const void* from, std::size_t bytes) override;
  void launch(Kernel kernel, const Launch& launch) override;
  void run(const PassCode& code, const layout::PassArguments& arguments) override;
  double time(const std::function<void()>& work) override;
};

}  // namespace voxlume::gpu
