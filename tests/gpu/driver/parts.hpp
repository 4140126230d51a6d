/// The parts of the stand-in driver.
#pragma once

#include <cuda.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "counts.hpp"

extern "C" voxlume::stand_in::Counts stand_in_counts;

namespace voxlume::stand_in {

/// A broken rule ends the process, so that no handling of errors can hide it.
inline void require(bool holds, const char* rule) {
  if (holds) return;
  std::fprintf(stderr, "stand-in: broken rule: %s\n", rule);
  std::abort();
}

/// Full of garbage, at an address that the host cannot read and that is never used again.
CUdeviceptr allocate(std::size_t bytes);
void release(CUdeviceptr address);
void release_all();
bool is_live(CUdeviceptr address);
/// Where these bytes really are. They must lie in one live allocation.
void* locate(CUdeviceptr address, std::size_t bytes);

/// Returns how many threads had work.
std::size_t run_kernel(std::string_view name, std::size_t blocks, std::size_t threads, const void* argument);

}  // namespace voxlume::stand_in
