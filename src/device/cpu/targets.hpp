#pragma once

#include <span>
#include <string_view>

#include "device/cpu/kernels.hpp"

namespace voxlume::cpu {

struct Target {
  std::string_view name;
  const Kernels& kernels;
  bool supported;  ///< By this processor.
};

/// Fastest first. The last runs anywhere.
std::span<const Target> targets();

}  // namespace voxlume::cpu
