/// Chooses a card, or says why there is none to use.
#include <fmt/core.h>

#include <array>

#include "device/cuda/cuda_machine.hpp"
#include "device/gpu/gpu_device.hpp"
#include "device/targets.hpp"

namespace voxlume::device {
namespace {

constexpr int oldest_capability = 75;
constexpr std::size_t least_memory = std::size_t{1} << 30;

struct Card {
  CUdevice handle = 0;
  std::string name;
  int capability = 0, processors = 0;
  std::size_t memory = 0;

  explicit Card(int ordinal) {
    VOXLUME_CUDA(cuDeviceGet, &handle, ordinal);
    std::array<char, 256> text{};
    VOXLUME_CUDA(cuDeviceGetName, text.data(), text.size() - 1, handle);
    name = text.data();
    VOXLUME_CUDA(cuDeviceTotalMem, &memory, handle);
    capability = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) * 10 +
                 attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    processors = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  }

  [[nodiscard]] int attribute(CUdevice_attribute which) const {
    int value = 0;
    VOXLUME_CUDA(cuDeviceGetAttribute, &value, which, handle);
    return value;
  }

  /// Empty if it can be used.
  [[nodiscard]] std::string fault() const {
    if (capability < oldest_capability)
      return fmt::format("{} is too old: it is sm_{}, and sm_{} is needed", name, capability,
                         oldest_capability);
    if (memory < least_memory)
      return fmt::format("{} has too little memory: {} MB, and {} MB is needed", name, memory >> 20,
                         least_memory >> 20);
    return {};
  }
};

/// The usable card with the most processors, or else any.
Card best_card() {
  int count = 0;
  VOXLUME_CUDA(cuDeviceGetCount, &count);
  if (count == 0) cuda::check(CUDA_ERROR_NO_DEVICE, "cuDeviceGetCount");
  Card best(0);
  for (int i = 1; i < count; ++i) {
    const Card card(i);
    if (card.fault().empty() && (!best.fault().empty() || card.processors > best.processors)) best = card;
  }
  return best;
}

}  // namespace

Target cuda_target() {
  Target target{{.device = "cuda", .name = "cuda", .code = VOXLUME_CUDA_CODE}};
  try {
    const Card card = best_card();
    target.info.passed_over = card.fault();
    target.info.processor = fmt::format("{} (sm_{})", card.name, card.capability);
    target.open = [handle = card.handle] { return gpu::make_device(cuda::make_machine(handle)); };
  } catch (const Failure& failure) {
    target.info.passed_over = failure.what();
  }
  return target;
}

}  // namespace voxlume::device
