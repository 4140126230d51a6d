#pragma once

#include <cmath>

#include <voxlume/material.hpp>

namespace voxlume::io {

/// Scales (u, v), and then turns it anticlockwise on the bitmap, whose v runs downward.
inline void set_axes(Texture& texture, Float2 scale, double turn_radians) {
  const auto sine = static_cast<float>(std::sin(turn_radians)),
             cosine = static_cast<float>(std::cos(turn_radians));
  texture.u_axis = {scale.x * cosine, -scale.x * sine};
  texture.v_axis = {scale.y * sine, scale.y * cosine};
}

}  // namespace voxlume::io
