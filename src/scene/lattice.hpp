#pragma once

#include <cmath>

#include <voxlume/math.hpp>

namespace voxlume {

inline Double3 floored(Double3 p) { return {std::floor(p.x), std::floor(p.y), std::floor(p.z)}; }
inline Double3 ceiled(Double3 p) { return -floored(-p); }

/// Empty if they do not meet.
inline Bounds overlap(const Bounds& a, const Bounds& b) {
  const Bounds both{max(a.lower, b.lower), min(a.upper, b.upper)};
  return max_component(-both.size()) <= 0 ? both : Bounds{};
}

/// Calls `visit` with each cell from `lower` up to, but not including, `upper`.
template <class Visit>
void each_cell(Int3 lower, Int3 upper, const Visit& visit) {
  for (int x = lower.x; x < upper.x; ++x) {
    for (int y = lower.y; y < upper.y; ++y) {
      for (int z = lower.z; z < upper.z; ++z) visit(Int3{x, y, z});
    }
  }
}

/// A box of cubic cells, which count from (0, 0, 0).
struct Lattice {
  Transform to_space;
  Int3 size;

  /// With `resolution` cells along the longest side. It stands on the floor of the box, about its middle.
  static Lattice around(const Bounds& box, int resolution) {
    const double longest = max_component(box.size()), cell = longest > 0 ? longest / resolution : 1;
    const Double3 counts = max(ceiled(box.size() / cell - Double3{1e-6, 1e-6, 1e-6}), {1, 1, 1});
    const Double3 corner = box.lower - (counts * cell - box.size()) * Double3{0.5, 0, 0.5};
    return {Transform::translate(corner) * Transform::scale({cell, cell, cell}), Int3(counts)};
  }
};

}  // namespace voxlume
