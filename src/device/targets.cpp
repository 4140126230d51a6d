#include "device/targets.hpp"

#include "device/cpu/cpu_device.hpp"
#include "device/gpu/gpu_device.hpp"
#include "device/gpu/host_machine.hpp"

namespace voxlume {

#define VOXLUME_DECLARE(isa)         \
  namespace isa {                    \
  extern const cpu::Kernels kernels; \
  }
VOXLUME_ISAS(VOXLUME_DECLARE)

namespace device {

std::vector<Target> cpu_targets() {
  std::vector<Target> targets;
#if defined(__x86_64__)
  [[maybe_unused]] const bool runs_sse4 = __builtin_cpu_supports("x86-64-v2"),
                              runs_avx2 = __builtin_cpu_supports("x86-64-v3"),
                              runs_avx512 = __builtin_cpu_supports("x86-64-v4");
#define VOXLUME_ADD(isa)                                                                             \
  targets.push_back(                                                                                 \
      {{"cpu", #isa, isa::kernels.lanes, runs_##isa ? "" : "this processor lacks its instructions"}, \
       [] { return cpu::make_device(isa::kernels); }});
  VOXLUME_ISAS(VOXLUME_ADD)
#endif
  targets.push_back(
      {{"cpu", "scalar", 1}, [] { return gpu::make_device(std::make_unique<gpu::HostMachine>()); }});
  return targets;
}

std::vector<Target> all_targets() {
  std::vector<Target> targets = cpu_targets();
  targets.insert(targets.begin(), cuda_target());
  return targets;
}

}  // namespace device
}  // namespace voxlume
