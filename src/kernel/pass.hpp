/// All that a pass includes. A pass is a function of a pixel, its parameters, and then the pictures that it
/// reads and writes, in the order in which they are declared:
///
///     VOXLUME_KERNEL void dim(Pixel pixel, const float& gain, Input from, Output to) {
///       to.set(0, from.vec3() * gain);
///     }
///     VOXLUME_PASS(dim)
///
/// It stands in `namespace voxlume::VOXLUME_TARGET`, and CMake's `voxlume_add_passes` compiles it for every
/// target.
#pragma once

#include <utility>

#include "kernel/color.hpp"
#include "kernel/picture.hpp"
#include "kernel/sampler.hpp"

namespace voxlume::VOXLUME_TARGET {

struct NoParameters {};

template <auto function, class = decltype(function)>
struct PassCall;

template <auto function, class Parameters, class... Pictures>
struct PassCall<function, void (*)(Pixel, const Parameters&, Pictures...)> {
  static_assert(sizeof(Parameters) <= layout::most_parameter_bytes &&
                sizeof...(Pictures) <= layout::most_pass_pictures);

  VOXLUME_KERNEL static void run(const layout::PassArguments& arguments, Pixel pixel) {
    run(arguments, pixel, std::index_sequence_for<Pictures...>());
  }

  template <std::size_t... i>
  VOXLUME_KERNEL static void run(const layout::PassArguments& arguments, Pixel pixel,
                                 std::index_sequence<i...> /*places*/) {
    function(pixel, *reinterpret_cast<const Parameters*>(arguments.parameters),
             Pictures(arguments.pictures[i], pixel)...);
  }

#if !defined(__CUDACC__)
  static void run_rows(const layout::PassArguments& shared, int begin, int end) {
    const layout::PassArguments arguments = shared;  // A copy, which no store to a picture can change.
    for (int y = begin; y < end; ++y) {
      for (int x = 0; x < arguments.width; x += lane_count) run(arguments, {x, y});
    }
  }

  static constexpr layout::PassEntry entry{run_rows, (std::is_same_v<Pictures, Input> + ... + 0),
                                           (std::is_same_v<Pictures, Output> + ... + 0), sizeof(Parameters)};
#endif
};

}  // namespace voxlume::VOXLUME_TARGET

#if defined(__CUDACC__)
#define VOXLUME_PASS(name)                                                                          \
  extern "C" __global__ void pass_##name(const __grid_constant__ layout::PassArguments arguments) { \
    const int i = blockIdx.x * blockDim.x + threadIdx.x;                                            \
    if (i < arguments.width * arguments.height)                                                     \
      PassCall<name>::run(arguments, {i % arguments.width, i / arguments.width});                   \
  }
#else
#define VOXLUME_PASS(name) extern const layout::PassEntry pass_##name = PassCall<name>::entry;
#endif
