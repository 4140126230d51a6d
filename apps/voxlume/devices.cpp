#include "commands.hpp"
#include "errors.hpp"

namespace voxlume::app {

int run_devices() {
  const TargetInfo chosen = Renderer().target();
  fmt::print("Rendering on {} with {}.\n\nTargets built in:\n", chosen.device,
             chosen.processor.empty() ? chosen.name : chosen.processor);
  for (const TargetInfo& target : targets()) {
    const std::string status = !target.passed_over.empty()  ? "passed over: " + target.passed_over
                               : target.name == chosen.name ? "chosen"
                                                            : "available";
    const std::string kernels =
        target.device == "cpu" ? fmt::format("{}, {} wide", target.name, target.lanes) : target.code;
    fmt::print("  {:<5} {:<30} {}\n", target.device, kernels, status);
  }
  return exit_done;
}

}  // namespace voxlume::app
