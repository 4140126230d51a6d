#include "io/recenter.hpp"

namespace voxlume::io {
namespace {

/// Up to this many extents from the origin, moving would win at most four bits.
constexpr double near_extents = 8;

Double3 offset_of(std::span<const Double3> positions) {
  Bounds bounds;
  for (const Double3& position : positions) {
    if (is_finite(position)) bounds.extend(position);
  }
  if (bounds.empty()) return {};
  const Double3 center = bounds.center();
  const bool far = max_component(max(center, -center)) > near_extents * max_component(bounds.size());
  return far ? center : Double3{};
}

}  // namespace

Recentered recenter(std::span<const Double3> positions) {
  const Double3 offset = offset_of(positions);
  Recentered result{.positions = {}, .transform = Transform::translate(offset)};
  result.positions.reserve(positions.size());
  for (const Double3& position : positions) result.positions.push_back(Float3(position - offset));
  return result;
}

}  // namespace voxlume::io
