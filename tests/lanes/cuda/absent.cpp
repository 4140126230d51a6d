/// Takes the place of `perform.cpp` in a build without nvcc, where the CUDA cases are skipped.
#include "operations.hpp"

namespace voxlume::testing {

void perform_on_cuda(Call* call) { call->known = false; }

}  // namespace voxlume::testing
