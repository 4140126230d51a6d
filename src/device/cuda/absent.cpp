/// Takes the place of the rest of this folder in a build without nvcc.
#include "device/targets.hpp"

namespace voxlume::device {

Target cuda_target() {
  return {{.device = "cuda",
           .name = "cuda",
           .passed_over = "this build has no CUDA kernels: it was made without nvcc"}};
}

}  // namespace voxlume::device
