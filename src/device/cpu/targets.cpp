#include "device/cpu/targets.hpp"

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
namespace scalar {
extern const cpu::Kernels kernels;
}

std::span<const cpu::Target> cpu::targets() {
  static const Target list[] = {
#if defined(__x86_64__)
    {"avx512", avx512::kernels,
     __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
         __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw")},
    {"avx2", avx2::kernels,
     __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2")},
    {"sse4", sse4::kernels, __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt")},
#endif
    {"scalar", scalar::kernels, true},
  };
  return list;
}

}  // namespace voxlume
