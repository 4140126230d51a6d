/// Lane operations on arrays. They are compiled for each target, apart from the assertions, so that no
/// shared code is built with instructions that the processor may lack.
#pragma once

#include <cstdint>

namespace voxlume::testing {

/// Up to nine arguments or results for each lane, as the bits of floats or integers. A mask is 0 or 1.
struct Columns {
  std::int32_t at[9][16];
};

struct Operation {
  const char* name;  ///< Null after the last.
  void (*apply)(const Columns& in, Columns& out);
};

struct Operations {
  const Operation* list;
  /// Packs the items whose `keep` is 1 to the front of their own array, after `skip` items that stay. Each
  /// item comes out in `items` with its negation in `negated`. The arrays hold `packed_capacity`.
  int (*pack)(std::int32_t* items, std::int32_t* negated, const std::int32_t* keep, int skip);
};

inline constexpr int packed_capacity = 96;

}  // namespace voxlume::testing
