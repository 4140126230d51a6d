#pragma once

#include <string>

#include "device/cuda/driver.hpp"

namespace voxlume::cuda {

struct Card {
  CUdevice handle = 0;
  std::string name;
  int capability = 0, processors = 0;
  std::size_t memory = 0;

  explicit Card(int ordinal);

  /// Empty if it can be used.
  [[nodiscard]] std::string fault() const;
};

/// The usable card with the most processors, or else any. Throws `device::Failure` if there is none.
Card best_card();

}  // namespace voxlume::cuda
