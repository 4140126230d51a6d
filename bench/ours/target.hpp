#pragma once

#include "base/fail.hpp"
#include "device/cpu/targets.hpp"

namespace voxlume::bench {

inline const cpu::Kernels& kernels_for(std::string_view isa) {
  for (const cpu::Target& target : cpu::targets()) {
    if (target.name == isa && target.supported) return target.kernels;
  }
  fail("there is no target \"{}\" that runs here", isa);
}

}  // namespace voxlume::bench
