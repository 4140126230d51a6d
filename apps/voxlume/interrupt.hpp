#pragma once

namespace voxlume::app {

/// While one lives, a first Ctrl-C is only noted, and a second ends the process.
class Interrupt {
 public:
  Interrupt();
  Interrupt(const Interrupt&) = delete;
  Interrupt& operator=(const Interrupt&) = delete;
  ~Interrupt();

  [[nodiscard]] static bool requested();
};

}  // namespace voxlume::app
