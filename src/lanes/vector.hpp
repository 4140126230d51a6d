#pragma once

#include "lanes/math.hpp"

namespace voxlume::VOXLUME_TARGET {

struct Vec2 {
  Float x, y;
};

/// A point, a direction or a colour.
struct Vec3 {
  Float x, y, z;
};

struct Cell {
  Int x, y, z;
};

VOXLUME_KERNEL Vec3 splat(Float a) { return {a, a, a}; }
VOXLUME_KERNEL Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
VOXLUME_KERNEL Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
VOXLUME_KERNEL Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
VOXLUME_KERNEL Vec3 operator*(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
VOXLUME_KERNEL Vec3 operator*(Vec3 a, Float s) { return {a.x * s, a.y * s, a.z * s}; }
VOXLUME_KERNEL Vec3 operator/(Vec3 a, Float s) { return a * (1.0f / s); }
VOXLUME_KERNEL Vec3 operator/(Vec3 a, Vec3 b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }
VOXLUME_KERNEL Vec3 min(Vec3 a, Vec3 b) { return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)}; }
VOXLUME_KERNEL Vec3 max(Vec3 a, Vec3 b) { return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)}; }
VOXLUME_KERNEL Vec3 abs(Vec3 a) { return {abs(a.x), abs(a.y), abs(a.z)}; }
VOXLUME_KERNEL Vec3 mix(Vec3 a, Vec3 b, Float t) { return a + (b - a) * t; }
VOXLUME_KERNEL Vec3 times_sign(Vec3 a, Vec3 sign) {
  return {times_sign(a.x, sign.x), times_sign(a.y, sign.y), times_sign(a.z, sign.z)};
}
VOXLUME_KERNEL Vec3 select(Mask m, Vec3 a, Vec3 b) {
  return {select(m, a.x, b.x), select(m, a.y, b.y), select(m, a.z, b.z)};
}
template <class Function>
VOXLUME_KERNEL Vec3 each_channel(Vec3 c, Function f) {
  return {f(c.x), f(c.y), f(c.z)};
}
VOXLUME_KERNEL Vec3 exp(Vec3 a) { return {exp(a.x), exp(a.y), exp(a.z)}; }
VOXLUME_KERNEL Float mean(Vec3 a) { return (a.x + a.y + a.z) * (1.0f / 3); }
VOXLUME_KERNEL Float min_component(Vec3 a) { return min(min(a.x, a.y), a.z); }
VOXLUME_KERNEL Float max_component(Vec3 a) { return max(max(a.x, a.y), a.z); }
VOXLUME_KERNEL Float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
VOXLUME_KERNEL Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
/// Keeps its digits for vectors that are nearly parallel.
VOXLUME_KERNEL Vec3 precise_cross(Vec3 a, Vec3 b) {
  return {difference_of_products(a.y, b.z, a.z, b.y), difference_of_products(a.z, b.x, a.x, b.z),
          difference_of_products(a.x, b.y, a.y, b.x)};
}
VOXLUME_KERNEL Float length_squared(Vec2 a) { return a.x * a.x + a.y * a.y; }
VOXLUME_KERNEL Float length_squared(Vec3 a) { return dot(a, a); }
VOXLUME_KERNEL Float length(Vec3 a) { return sqrt(dot(a, a)); }
VOXLUME_KERNEL Vec3 normalize(Vec3 a) { return a / length(a); }
/// For a vector whose squared length may be out of a float's range.
VOXLUME_KERNEL Vec3 normalize_any(Vec3 a) { return normalize(a / max_component(abs(a))); }
/// The mirror image of `w` about `normal`; both point away from the surface.
VOXLUME_KERNEL Vec3 reflect(Vec3 w, Vec3 normal) { return normal * (2.0f * dot(w, normal)) - w; }

VOXLUME_KERNEL Cell operator+(Cell a, Cell b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
VOXLUME_KERNEL Cell operator-(Cell a, Cell b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
VOXLUME_KERNEL Cell operator&(Cell a, Cell b) { return {a.x & b.x, a.y & b.y, a.z & b.z}; }
VOXLUME_KERNEL Cell operator^(Cell a, Cell b) { return {a.x ^ b.x, a.y ^ b.y, a.z ^ b.z}; }
VOXLUME_KERNEL Cell operator+(Cell a, Int b) { return {a.x + b, a.y + b, a.z + b}; }
VOXLUME_KERNEL Cell operator&(Cell a, Int b) { return {a.x & b, a.y & b, a.z & b}; }
VOXLUME_KERNEL Cell operator<<(Cell a, int n) { return {a.x << n, a.y << n, a.z << n}; }
VOXLUME_KERNEL Cell operator>>(Cell a, int n) { return {a.x >> n, a.y >> n, a.z >> n}; }
VOXLUME_KERNEL Cell clamp(Cell a, Cell low, Cell high) {
  return {clamp(a.x, low.x, high.x), clamp(a.y, low.y, high.y), clamp(a.z, low.z, high.z)};
}
VOXLUME_KERNEL Cell select(Mask m, Cell a, Cell b) {
  return {select(m, a.x, b.x), select(m, a.y, b.y), select(m, a.z, b.z)};
}
VOXLUME_KERNEL Vec3 to_float(Cell a) { return {to_float(a.x), to_float(a.y), to_float(a.z)}; }
VOXLUME_KERNEL Cell floor_to_int(Vec3 a) { return {floor_to_int(a.x), floor_to_int(a.y), floor_to_int(a.z)}; }

/// An orthonormal basis about `z` (Duff et al. 2017).
struct Basis {
  Vec3 x, y, z;

  Basis() = default;
  VOXLUME_KERNEL Basis(Vec3 n, Vec3 tangent) : x(tangent), y(cross(n, tangent)), z(n) {}
  VOXLUME_KERNEL explicit Basis(Vec3 n) : z(n) {
    const Float sign = times_sign(1.0f, n.z), a = -1.0f / (sign + n.z), b = n.x * n.y * a;
    x = {1.0f + sign * n.x * n.x * a, sign * b, -sign * n.x};
    y = {b, sign + n.y * n.y * a, -n.y};
  }
  [[nodiscard]] VOXLUME_KERNEL Vec3 to_local(Vec3 w) const { return {dot(w, x), dot(w, y), dot(w, z)}; }
  [[nodiscard]] VOXLUME_KERNEL Vec3 to_world(Vec3 w) const { return x * w.x + y * w.y + z * w.z; }
};

}  // namespace voxlume::VOXLUME_TARGET
