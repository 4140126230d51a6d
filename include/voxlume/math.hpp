/// Host vectors, boxes and transforms. Space is right-handed with Y up, and a voxel is one unit.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace voxlume {

struct Float2 {
  float x = 0, y = 0;
  bool operator==(const Float2&) const = default;
};

template <class T>
struct Vector3 {
  T x = 0, y = 0, z = 0;

  constexpr T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  constexpr T operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  bool operator==(const Vector3&) const = default;

  template <class U>
  constexpr explicit operator Vector3<U>() const {
    return {static_cast<U>(x), static_cast<U>(y), static_cast<U>(z)};
  }

  friend constexpr Vector3 operator-(Vector3 a) { return {-a.x, -a.y, -a.z}; }
  friend constexpr Vector3 operator+(Vector3 a, Vector3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend constexpr Vector3 operator-(Vector3 a, Vector3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend constexpr Vector3 operator*(Vector3 a, Vector3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
  friend constexpr Vector3 operator*(Vector3 a, T s) { return {a.x * s, a.y * s, a.z * s}; }
  friend constexpr Vector3 operator/(Vector3 a, T s) { return {a.x / s, a.y / s, a.z / s}; }
  friend constexpr T dot(Vector3 a, Vector3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend constexpr Vector3 cross(Vector3 a, Vector3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
  friend constexpr Vector3 min(Vector3 a, Vector3 b) {
    return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
  }
  friend constexpr Vector3 max(Vector3 a, Vector3 b) {
    return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
  }
  friend constexpr T max_component(Vector3 a) { return std::max({a.x, a.y, a.z}); }
  friend T length(Vector3 a) { return std::sqrt(dot(a, a)); }
  friend Vector3 normalize(Vector3 a) { return a / length(a); }
  friend bool is_finite(Vector3 a) { return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z); }
};

using Int3 = Vector3<int>;
using Float3 = Vector3<float>;
using Double3 = Vector3<double>;

/// Linear Rec. 709 red, green and blue.
using Color = Float3;

constexpr double radians(double degrees) { return degrees * std::numbers::pi / 180; }
constexpr float luminance(Color c) { return dot(c, {0.2126f, 0.7152f, 0.0722f}); }

inline float srgb_to_linear(float v) {
  return v <= 0.04045f ? v / 12.92f : std::pow((v + 0.055f) / 1.055f, 2.4f);
}

/// An axis-aligned box, empty until it is given a point.
struct Bounds {
  static constexpr double far = std::numeric_limits<double>::infinity();
  Double3 lower{far, far, far};
  Double3 upper{-far, -far, -far};

  [[nodiscard]] bool empty() const { return lower.x > upper.x; }
  [[nodiscard]] Double3 size() const { return upper - lower; }
  [[nodiscard]] Double3 center() const { return (lower + upper) / 2; }
  /// Corner `i` of eight; bits 0, 1 and 2 choose the upper x, y and z.
  [[nodiscard]] Double3 corner(int i) const {
    return {(i & 1 ? upper : lower).x, (i & 2 ? upper : lower).y, (i & 4 ? upper : lower).z};
  }
  void extend(Double3 point) { extend(Bounds{point, point}); }
  void extend(const Bounds& other) { *this = {min(lower, other.lower), max(upper, other.upper)}; }
};

/// An affine map: the images of the three axes and of the origin. It is kept in double precision so that
/// things far from the origin lose no detail.
struct Transform {
  Double3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1}, origin{};

  static Transform translate(Double3 offset) { return {.origin = offset}; }
  static Transform scale(Double3 s) { return {{s.x, 0, 0}, {0, s.y, 0}, {0, 0, s.z}}; }
  /// Anticlockwise when `axis` points at the viewer.
  static Transform rotate(Double3 axis, double degrees);

  [[nodiscard]] Double3 vector(Double3 v) const { return x * v.x + y * v.y + z * v.z; }
  [[nodiscard]] Double3 point(Double3 p) const { return vector(p) + origin; }
  [[nodiscard]] Bounds bounds(const Bounds& box) const;
  [[nodiscard]] double determinant() const { return dot(x, cross(y, z)); }
  [[nodiscard]] Transform inverse() const;
  bool operator==(const Transform&) const = default;

  /// `b` first, then `a`.
  friend Transform operator*(const Transform& a, const Transform& b) {
    return {a.vector(b.x), a.vector(b.y), a.vector(b.z), a.point(b.origin)};
  }
};

}  // namespace voxlume
