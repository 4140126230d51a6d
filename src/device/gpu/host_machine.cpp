#include "device/gpu/host_machine.hpp"

#include <cstring>

#include "base/memory.hpp"
#include "base/parallel.hpp"
#include "base/stopwatch.hpp"
#include "device/cpu/run_pass.hpp"

namespace voxlume {

namespace scalar {
void run_kernel(gpu::Kernel kernel, const gpu::Launch& launch, int begin, int end);
}

namespace gpu {

Machine::Memory HostMachine::allocate(std::size_t bytes) { return allocate_zeroed(bytes); }

void HostMachine::upload(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }

void HostMachine::download(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }

void HostMachine::launch(Kernel kernel, const Launch& launch) {
  parallel_ranges(launch.count, threads_per_block, [&](std::size_t begin, std::size_t end) {
    scalar::run_kernel(kernel, launch, static_cast<int>(begin), static_cast<int>(end));
  });
}

void HostMachine::run(const PassCode& code, const layout::PassArguments& arguments) {
  cpu::run_pass(*code.scalar, arguments);
}

double HostMachine::time(const std::function<void()>& work) {
  const Stopwatch clock;
  work();
  return clock.seconds();
}

}  // namespace gpu
}  // namespace voxlume
