#pragma once

#include <memory>
#include <vector>

#include <voxlume/renderer.hpp>

#include "device/device.hpp"

namespace voxlume::device {

struct Target {
  TargetInfo info;
  std::function<std::unique_ptr<Device>()> open;  ///< Unless it is passed over. May throw `Failure`.
};

/// Asks the driver, if there is one, for its best card.
Target cuda_target();

/// Fastest first. The last runs anywhere: it is the GPU's schedule and traversal, on one lane of the CPU.
std::vector<Target> cpu_targets();

/// CUDA, and then the CPU's.
std::vector<Target> all_targets();

}  // namespace voxlume::device
