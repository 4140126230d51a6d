#include "device/targets.hpp"

#include "device/cpu/cpu_device.hpp"
#include "device/gpu/gpu_device.hpp"
#include "device/gpu/host_machine.hpp"

namespace voxlume {

#if defined(__x86_64__)
namespace avx512 {
extern const cpu::Kernels kernels;
}
namespace avx2 {
extern const cpu::Kernels kernels;
}
namespace sse4 {
extern const cpu::Kernels kernels;
}
#endif

namespace device {

std::vector<Target> cpu_targets() {
  std::vector<Target> targets;
#if defined(__x86_64__)
  const auto add = [&](const char* name, const cpu::Kernels& kernels, bool supported) {
    targets.push_back({{"cpu", name, kernels.lanes, supported ? "" : "this processor lacks its instructions"},
                       [&kernels] { return cpu::make_device(kernels); }});
  };
#define VOXLUME_HAS __builtin_cpu_supports
  const bool v2 = VOXLUME_HAS("sse4.2") && VOXLUME_HAS("popcnt");
  const bool v3 =
      v2 && VOXLUME_HAS("avx2") && VOXLUME_HAS("fma") && VOXLUME_HAS("bmi") && VOXLUME_HAS("bmi2");
  const bool v4 = v3 && VOXLUME_HAS("avx512vl") && VOXLUME_HAS("avx512dq") && VOXLUME_HAS("avx512bw") &&
                  VOXLUME_HAS("avx512cd");
  add("avx512", avx512::kernels, v4);
  add("avx2", avx2::kernels, v3);
  add("sse4", sse4::kernels, v2);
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
