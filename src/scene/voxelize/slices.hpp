/// Cuts a triangle into the pieces that lie in each cell of a lattice.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include <voxlume/math.hpp>

namespace voxlume::voxelizer {

/// Flat and convex.
struct Polygon {
  /// Six planes leave nine corners of a triangle, and rounding may add some.
  static constexpr int most_corners = 14;
  std::array<std::array<double, 3>, most_corners>
      corners;  // Not cleared, which would take longer than a cut.
  int count = 0;

  void add(Double3 p) {
    if (count < most_corners) corners[count++] = {p.x, p.y, p.z};
  }
  Double3 operator[](int i) const { return {corners[i][0], corners[i][1], corners[i][2]}; }
};

inline void cut(const Polygon& whole, int axis, double plane, Polygon& below, Polygon& above) {
  below.count = above.count = 0;
  for (int i = 0, last = whole.count - 1; i < whole.count; last = i++) {
    const double from = whole.corners[last][axis] - plane, to = whole.corners[i][axis] - plane;
    if (from * to < 0) {
      const Double3 crossing = whole[last] + (whole[i] - whole[last]) * (from / (from - to));
      below.add(crossing);
      above.add(crossing);
    }
    if (to <= 0) below.add(whole[i]);
    if (to >= 0) above.add(whole[i]);
  }
}

/// Calls `visit(cell, piece)` for the unit cells from `lower` up to, but not including, `upper`.
template <int Axis = 0, class Visit>
void each_piece(const Polygon& polygon, Int3 lower, Int3 upper, const Visit& visit, Int3 cell = {}) {
  if (polygon.count < 3) return;
  if constexpr (Axis == 3) {
    visit(cell, polygon);
  } else {
    double least = Bounds::far, most = -Bounds::far;
    for (int i = 0; i < polygon.count; ++i) {
      least = std::min(least, polygon.corners[i][Axis]);
      most = std::max(most, polygon.corners[i][Axis]);
    }
    if (most < lower[Axis] || least >= upper[Axis]) return;
    Polygon piece;
    std::array<Polygon, 2> spare;
    const Polygon* rest = &polygon;
    const auto cut_off = [&](int plane) {
      cut(*rest, Axis, plane, piece, spare[plane & 1]);
      rest = &spare[plane & 1];
    };
    if (least < lower[Axis]) cut_off(lower[Axis]);
    for (cell[Axis] = static_cast<int>(std::floor(std::max<double>(least, lower[Axis])));
         cell[Axis] < upper[Axis]; ++cell[Axis]) {
      if (most <= cell[Axis] + 1) return each_piece<Axis + 1>(*rest, lower, upper, visit, cell);
      cut_off(cell[Axis] + 1);
      each_piece<Axis + 1>(piece, lower, upper, visit, cell);
    }
  }
}

}  // namespace voxlume::voxelizer
