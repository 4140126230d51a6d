/// Chooses a card, or says why there is none to use.
#include <fmt/core.h>

#include "device/cuda/card.hpp"
#include "device/cuda/cuda_machine.hpp"
#include "device/gpu/gpu_device.hpp"
#include "device/targets.hpp"

namespace voxlume::device {

Target cuda_target() {
  Target target{{.device = "cuda", .name = "cuda", .code = VOXLUME_CUDA_CODE}};
  try {
    const cuda::Card card = cuda::best_card();
    target.info.passed_over = card.fault();
    target.info.processor = fmt::format("{} (sm_{})", card.name, card.capability);
    target.open = [handle = card.handle] { return gpu::make_device(cuda::make_machine(handle)); };
  } catch (const Failure& failure) {
    target.info.passed_over = failure.what();
  }
  return target;
}

}  // namespace voxlume::device
