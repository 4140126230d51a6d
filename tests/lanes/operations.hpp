/// Lane operations on arrays. They are compiled for each target, apart from the assertions, so that no
/// shared code is built with instructions that the processor may lack.
#pragma once

#include <cstdint>

namespace voxlume::testing {

/// Up to nine arguments or results for each lane, as the bits of floats or integers. A mask is 0 or 1.
struct Columns {
  std::int32_t at[9][16];
};

inline constexpr int packed_capacity = 96;

/// The items whose `keep` is 1 go to the front of `items`, after `size` items that stay, and their negations
/// to `negated`.
struct Packing {
  std::int32_t items[packed_capacity], negated[packed_capacity], keep[packed_capacity];
  int size;
};

/// One operation. It holds no pointers, so that it can be copied to a GPU and back.
struct alignas(16) Call {
  Columns in, out;
  Packing packing;  ///< Of "pack".
  char name[32];
  bool known;
};

/// On the best card.
void perform_on_cuda(Call* call);

}  // namespace voxlume::testing
