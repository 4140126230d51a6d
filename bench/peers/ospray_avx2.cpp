/// Holds the Embree inside OSPRay to AVX2. OSPRay has no setting for that, so this takes the place of the
/// function by which it starts Embree.
#include <dlfcn.h>
#include <embree4/rtcore.h>

#include <string>

extern "C" RTCDevice rtcNewDevice(const char* config) {
  const auto real = reinterpret_cast<decltype(&rtcNewDevice)>(dlsym(RTLD_NEXT, "rtcNewDevice"));
  const std::string given = config != nullptr ? config : "";
  return real((given + (given.empty() ? "" : ",") + "max_isa=avx2").c_str());
}
