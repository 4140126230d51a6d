#include "device/cuda/card.hpp"

#include <fmt/core.h>

#include <array>

namespace voxlume::cuda {
namespace {

constexpr int oldest_capability = 75;
constexpr std::size_t least_memory = std::size_t{1} << 30;

int attribute(CUdevice card, CUdevice_attribute which) {
  int value = 0;
  VOXLUME_CUDA(cuDeviceGetAttribute, &value, which, card);
  return value;
}

}  // namespace

Card::Card(int ordinal) {
  VOXLUME_CUDA(cuDeviceGet, &handle, ordinal);
  std::array<char, 256> text{};
  VOXLUME_CUDA(cuDeviceGetName, text.data(), text.size() - 1, handle);
  name = text.data();
  VOXLUME_CUDA(cuDeviceTotalMem, &memory, handle);
  capability = attribute(handle, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) * 10 +
               attribute(handle, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  processors = attribute(handle, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
}

std::string Card::fault() const {
  if (capability < oldest_capability)
    return fmt::format("{} is too old: it is sm_{}, and sm_{} is needed", name, capability,
                       oldest_capability);
  if (memory < least_memory)
    return fmt::format("{} has too little memory: {} MB, and {} MB is needed", name, memory >> 20,
                       least_memory >> 20);
  return {};
}

Card best_card() {
  int count = 0;
  VOXLUME_CUDA(cuDeviceGetCount, &count);
  if (count == 0) check(CUDA_ERROR_NO_DEVICE, "cuDeviceGetCount");
  Card best(0);
  for (int i = 1; i < count; ++i) {
    const Card card(i);
    if (card.fault().empty() && (!best.fault().empty() || card.processors > best.processors)) best = card;
  }
  return best;
}

}  // namespace voxlume::cuda
