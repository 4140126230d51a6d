/// Sums that many threads add to. They are integers, so that the order does not matter.
#pragma once

#include "kernel/realtime/rows.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Four of 64 bits, as `load_record` reads them.
struct WideSums {
  Int low_and_high[4][2];

  [[nodiscard]] VOXLUME_KERNEL Float operator[](int i) const {
    const Int low = low_and_high[i][0];
    return (to_float(low_and_high[i][1]) + select(low < 0, 1.0f, 0.0f)) * 0x1p32f + to_float(low);
  }
};

VOXLUME_KERNEL void add_wide_sums(float* table, Int index, Mask lanes, const Float (&parts)[4]) {
  VOXLUME_UNROLL
  for (int part = 0; part < 4; ++part) {
    const Float amount = clamp(parts[part], 0.0f, 0x1p46f);
    each_lane(lanes, [&](int i) VOXLUME_LAMBDA {
      add_shared(reinterpret_cast<unsigned long long*>(table) + std::ptrdiff_t{4} * lane(index, i) + part,
                 static_cast<long long>(lane(amount, i)));
    });
  }
}

}  // namespace voxlume::VOXLUME_TARGET
