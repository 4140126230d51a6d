/// From the host's types to those of `layout/`.
#pragma once

#include <voxlume/math.hpp>

#include "layout/basic.hpp"

namespace voxlume::render {

template <class T>
layout::Triple to_layout(Vector3<T> v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}
inline layout::Box to_layout(const Bounds& b) { return {to_layout(b.lower), to_layout(b.upper)}; }
inline layout::Affine to_layout(const Transform& t) {
  return {to_layout(t.x), to_layout(t.y), to_layout(t.z), to_layout(t.origin)};
}

inline Double3 from_layout(const layout::Triple& v) { return {v.x, v.y, v.z}; }
inline Transform from_layout(const layout::Affine& a) {
  return {from_layout(a.x), from_layout(a.y), from_layout(a.z), from_layout(a.origin)};
}

inline std::int32_t flag(bool set, std::int32_t bit) { return set ? bit : 0; }

/// Whether rays can be taken back through the transform.
inline bool is_invertible(const Transform& t) {
  return std::abs(t.determinant()) > 1e-9 * length(t.x) * length(t.y) * length(t.z);
}

}  // namespace voxlume::render
