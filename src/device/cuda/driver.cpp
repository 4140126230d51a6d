#include "device/cuda/driver.hpp"

#include <fmt/core.h>

#include "base/shared_library.hpp"
#include "device/device.hpp"

#define VOXLUME_TEXT(name) #name

namespace voxlume::cuda {
namespace {

void check(const Driver& functions, CUresult result, std::string_view function) {
  if (result == CUDA_SUCCESS) return;
  if (result == CUDA_ERROR_OUT_OF_MEMORY && function == "cuMemAlloc")
    throw device::Failure("the scene does not fit in the GPU's memory");
  if (result == CUDA_ERROR_NO_DEVICE) throw device::Failure("the NVIDIA driver found no GPU");
  const char* text = nullptr;
  if (functions.cuGetErrorString(result, &text) != CUDA_SUCCESS) text = "an unknown error";
  throw device::Failure(
      fmt::format("the NVIDIA driver failed in {}: {} ({})", function, text, static_cast<int>(result)));
}

Driver open_driver() {
  const SharedLibrary library("libcuda.so.1");
  decltype(&cuDriverGetVersion) get_version = nullptr;
  int version = 0;
  if (!library || !library.find("cuDriverGetVersion", get_version) || get_version(&version) != CUDA_SUCCESS) {
    throw device::Failure("there is no NVIDIA driver (libcuda.so.1)");
  }
  // Code from any toolkit of a major version runs on every driver of that version.
  Driver functions{};
  bool complete = version / 1000 >= CUDA_VERSION / 1000;
#define VOXLUME_FIND(name) complete = complete && library.find(VOXLUME_TEXT(name), functions.name);
  VOXLUME_DRIVER_FUNCTIONS(VOXLUME_FIND)
  if (!complete) {
    throw device::Failure(
        fmt::format("the NVIDIA driver is too old: it has CUDA {}.{}, and this build needs {}.{}",
                    version / 1000, version % 1000 / 10, CUDA_VERSION / 1000, CUDA_VERSION % 1000 / 10));
  }
  check(functions, functions.cuInit(0), "cuInit");
  return functions;
}

}  // namespace

const Driver& driver() {
  static const Driver functions = open_driver();
  return functions;
}

void check(CUresult result, std::string_view function) { check(driver(), result, function); }

}  // namespace voxlume::cuda
