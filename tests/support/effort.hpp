#pragma once

namespace voxlume::testing {

/// Costly tests divide their samples by the square of this, and so multiply their bounds on noise by it.
#if defined(__SANITIZE_ADDRESS__)
inline constexpr int leniency = 2;
#else
inline constexpr int leniency = 1;
#endif

constexpr int affordable(int samples) { return samples / (leniency * leniency); }

}  // namespace voxlume::testing
