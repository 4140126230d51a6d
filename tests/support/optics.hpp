#pragma once

#include <complex>

namespace voxlume::testing {

/// Fresnel's equations for unpolarised light. `eta` is the far index over the near one, and complex for a
/// metal.
inline double fresnel(double cosine, std::complex<double> eta) {
  const std::complex<double> far = std::sqrt(eta * eta - (1 - cosine * cosine)), near = eta * eta * cosine;
  return (std::norm((cosine - far) / (cosine + far)) + std::norm((near - far) / (near + far))) / 2;
}

}  // namespace voxlume::testing
