#include <algorithm>

#include "commands.hpp"
#include "errors.hpp"

namespace voxlume::app {
namespace {

/// Only opening a card shows that it is taken, or that its driver cannot load the kernels.
std::string failure_to_open(const TargetInfo& target) {
  try {
    if (target.device == "cuda") const Renderer trial({.device = DeviceKind::cuda});
    return {};
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace

int run_devices() {
  std::vector<TargetInfo> all = targets();
  for (TargetInfo& target : all) {
    if (target.passed_over.empty()) target.passed_over = failure_to_open(target);
  }
  const TargetInfo& chosen = *std::ranges::find(all, "", &TargetInfo::passed_over);
  fmt::print("Rendering on {} with {}.\n\nTargets built in:\n", chosen.device,
             chosen.processor.empty() ? chosen.name : chosen.processor);
  for (const TargetInfo& target : all) {
    const std::string status = !target.passed_over.empty()  ? "passed over: " + target.passed_over
                               : target.name == chosen.name ? "chosen"
                                                            : "available";
    const std::string kernels =
        target.device == "cpu" ? fmt::format("{}, {} wide", target.name, target.lanes) : target.code;
    fmt::print("  {:<5} {:<30} {}\n", target.device, kernels, status);
  }
  const DenoiserInfo oidn = open_image_denoise();
  fmt::print("\nOpen Image Denoise {}.\n", oidn.passed_over.empty()
                                               ? oidn.version + " is available"
                                               : "is not available: " + oidn.passed_over);
  return exit_done;
}

}  // namespace voxlume::app
