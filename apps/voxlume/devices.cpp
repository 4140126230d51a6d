#include "commands.hpp"
#include "errors.hpp"

namespace voxlume::app {

int run_devices() {
  const TargetInfo chosen = Renderer().target();
  fmt::print("Rendering on {} with {}.\n\nTargets built in:\n", chosen.device, chosen.name);
  for (const TargetInfo& target : targets()) {
    const std::string status = !target.passed_over.empty()  ? "passed over: " + target.passed_over
                               : target.name == chosen.name ? "chosen"
                                                            : "available";
    fmt::print("  {:<5} {:<7} {:>2} wide  {}\n", target.device, target.name, target.lanes, status);
  }
  return exit_done;
}

}  // namespace voxlume::app
