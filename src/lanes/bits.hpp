/// Operations on plain words that each processor spells its own way.
#pragma once

#include "lanes/target.hpp"

namespace voxlume::VOXLUME_TARGET {

// The lowest and highest bit need bits that are not all zero. `take_next` adds one to a counter that threads
// share, and returns what it was, as `raise_shared` and `claim_shared` do. The last writes only over a 0.
#if defined(__CUDACC__)
VOXLUME_KERNEL int lowest_bit(unsigned bits) { return __ffs(bits) - 1; }
VOXLUME_KERNEL int highest_bit(unsigned bits) { return 31 - __clz(bits); }
VOXLUME_KERNEL int count_bits(unsigned bits) { return __popc(bits); }
VOXLUME_KERNEL int take_next(int* counter) { return atomicAdd(counter, 1); }
VOXLUME_KERNEL void add_shared(unsigned long long* sum, unsigned long long n) { atomicAdd(sum, n); }
VOXLUME_KERNEL int raise_shared(int* most, int n) { return atomicMax(most, n); }
VOXLUME_KERNEL int claim_shared(int* word, int n) { return atomicCAS(word, 0, n); }
VOXLUME_KERNEL void set_shared(int* word, int n) { *word = n; }
#else
VOXLUME_KERNEL int lowest_bit(unsigned bits) { return __builtin_ctz(bits); }
VOXLUME_KERNEL int highest_bit(unsigned bits) { return 31 - __builtin_clz(bits); }
VOXLUME_KERNEL int count_bits(unsigned bits) { return __builtin_popcount(bits); }
VOXLUME_KERNEL int take_next(int* counter) { return __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED); }
VOXLUME_KERNEL void add_shared(unsigned long long* sum, unsigned long long n) {
  __atomic_fetch_add(sum, n, __ATOMIC_RELAXED);
}
VOXLUME_KERNEL int raise_shared(int* most, int n) {
  int seen = __atomic_load_n(most, __ATOMIC_RELAXED);
  while (seen < n && !__atomic_compare_exchange_n(most, &seen, n, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
  return seen;
}
VOXLUME_KERNEL int claim_shared(int* word, int n) {
  int seen = __atomic_load_n(word, __ATOMIC_RELAXED);
  if (seen == 0) __atomic_compare_exchange_n(word, &seen, n, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return seen;
}
VOXLUME_KERNEL void set_shared(int* word, int n) { __atomic_store_n(word, n, __ATOMIC_RELAXED); }
#endif

}  // namespace voxlume::VOXLUME_TARGET
