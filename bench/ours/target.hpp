#pragma once

#include "base/fail.hpp"
#include "device/targets.hpp"

namespace voxlume::bench {

/// By an ISA's name, or "cuda".
inline std::unique_ptr<device::Device> open_device(std::string_view name) {
  for (const device::Target& target : device::all_targets()) {
    if (target.info.name != name) continue;
    if (!target.info.passed_over.empty()) fail("{} cannot run here: {}", name, target.info.passed_over);
    return target.open();
  }
  fail("there is no target \"{}\"", name);
}

}  // namespace voxlume::bench
