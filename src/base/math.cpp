#include <voxlume/math.hpp>

namespace voxlume {

Transform Transform::rotate(Double3 axis, double degrees) {
  const Double3 k = normalize(axis);
  const double sine = std::sin(radians(degrees)), cosine = std::cos(radians(degrees));
  // Rodrigues' formula.
  const auto turn = [&](Double3 v) {
    return v * cosine + cross(k, v) * sine + k * (dot(k, v) * (1 - cosine));
  };
  return {turn({1, 0, 0}), turn({0, 1, 0}), turn({0, 0, 1})};
}

Bounds Transform::bounds(const Bounds& box) const {
  if (box.empty()) return box;
  Bounds result{Double3{}, Double3{}};
  for (int axis = 0; axis < 3; ++axis) {
    const Double3 column = axis == 0   ? x
                           : axis == 1 ? y
                                       : z,
                  a = column * box.lower[axis], b = column * box.upper[axis];
    result = {result.lower + min(a, b), result.upper + max(a, b)};
  }
  return {result.lower + origin, result.upper + origin};
}

Transform Transform::inverse() const {
  const double volume = determinant();
  const Double3 a = cross(y, z) / volume, b = cross(z, x) / volume, c = cross(x, y) / volume;
  Transform result{{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}};
  result.origin = -result.vector(origin);
  return result;
}

}  // namespace voxlume
